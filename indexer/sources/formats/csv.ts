import Papa from "papaparse";
import { type CsvHeader, columnNames } from "./header.js";
import { type Fields, FieldsRow, INPUT_LIMITS, type InputRow, wholeLines } from "./row.js";

/** Files with these separators are often written with no quoting at all. */
const UNQUOTED = ["\t", "|", "::"];

function countLines(text: string, start: number, end: number): number {
  let count = 0;
  for (let at = text.indexOf("\n", start); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The sums that a spreadsheet or a report adds: the word, then only amounts and gaps. */
function isTotals(cells: string[]): boolean {
  return (
    /^(?:grand |sub)?totals?:?$/i.test(cells[0].trim()) &&
    cells.some((cell) => !cell.trim()) &&
    !cells.slice(1).some((cell) => /\p{L}/u.test(cell))
  );
}

/** The rows of a CSV or TSV file. */
export async function* csvRows(
  text: AsyncIterable<string>,
  path: string,
  found: CsvHeader,
): AsyncGenerator<InputRow[]> {
  const { separator, linesAbove, cells: header } = found;
  const names = columnNames(found);
  /** Copying it is quicker than adding each field to a new object. */
  const blank = Object.fromEntries(names.map((name) => [name, ""]));
  const isPadded = header.length > 1 && header.slice(1).every((cell) => cell.startsWith(" "));
  const rows: InputRow[] = [];
  let line = 1;
  let unread = "";
  /** How much to parse at once. Papa reads on past a stray quote, so each one would cost a whole block. */
  let lookahead = 0;

  function take(cells: string[]): void {
    // The header also comes again where files were joined end to end.
    const isHeader = cells.length === header.length && cells.every((cell, index) => cell === header[index]);
    // A table copied from a chat or a wiki ends in a code fence.
    if (isHeader || isTotals(cells) || cells.every((cell) => !cell.trim() || cell === "```")) return;
    if (cells.length > names.length && cells.slice(names.length).some((cell) => cell.trim())) {
      rows.push({ line, problem: `has ${cells.length} cells, and the header has ${names.length}. Check its quotes` });
      return;
    }
    const fields: Fields = { ...blank };
    for (let index = 0; index < names.length; index++) {
      const cell = cells[index] ?? "";
      fields[names[index]] = isPadded ? cell.trimStart() : cell;
    }
    rows.push(new FieldsRow(line, fields));
  }

  /** Takes the well-quoted records before `end`. Returns whether a malformed one is next. */
  function takeRecords(end: number): boolean {
    let cursor = 0;
    const parser = new Papa.Parser({
      delimiter: separator,
      newline: "\n",
      step: ({ data, errors, meta }: Papa.ParseStepResult<string[][]>) => {
        if (errors.length > 0) return parser.abort();
        take(data[0]);
        line += countLines(unread, cursor, meta.cursor);
        cursor = meta.cursor;
      },
    });
    const { errors, meta }: Papa.ParseResult<string[]> = parser.parse(unread.slice(0, end), 0, true);
    unread = unread.slice(cursor);
    return meta.aborted || errors.length > 0;
  }

  /** A stray quote must not swallow the lines after it. */
  function takeOneLine(): void {
    const end = unread.indexOf("\n");
    const cells = unread.slice(0, end).split(separator);
    if (UNQUOTED.includes(separator) && cells.length === names.length) take(cells);
    else rows.push({ line, problem: "has a quote that is not closed, or not doubled inside a quoted cell" });
    unread = unread.slice(end + 1);
    line++;
    lookahead = 0;
  }

  function takeAll(isLast: boolean): InputRow[] {
    while (unread) {
      const end = unread.indexOf("\n", lookahead) + 1 || unread.length;
      const reachesEnd = end === unread.length;
      if (takeRecords(end)) takeOneLine();
      else if (!reachesEnd) lookahead = 2 * lookahead + 64;
      else if (unread && (isLast || unread.length > INPUT_LIMITS.lineLength)) takeOneLine();
      else break;
    }
    return rows.splice(0);
  }

  for await (const block of wholeLines(text, path, () => line)) {
    unread += block;
    for (; unread && line <= linesAbove; line++) unread = unread.slice(unread.indexOf("\n") + 1);
    yield takeAll(false);
  }
  yield takeAll(true);
}
