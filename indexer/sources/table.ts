import Papa from "papaparse";
import { INPUT_LIMITS } from "./limits.js";
import { type Fields, type Row, wholeLines } from "./row.js";

const SEPARATORS = [", ", "; ", ",", ";", "\t", "|"];
const HEADER_WITHIN = 30;

interface Layout {
  separator: string;
  /** Counted in records from 0. */
  headerAt: number;
  header: string[];
}

/**
 * The header is the row with the most column names that mean something, so a title above it does no harm. Among
 * equals, the separator wins that gives the most rows the header's width.
 */
function findLayout(head: string, isKnown: (column: string) => boolean): Layout {
  const layouts = SEPARATORS.flatMap((separator) => {
    const { data } = Papa.parse<string[]>(head, { delimiter: separator, newline: "\n", preview: 2 * HEADER_WITHIN });
    return data.slice(0, HEADER_WITHIN).map((header, headerAt) => {
      const alike = data.slice(headerAt).filter(({ length }) => length > 1 && length === header.length).length;
      return { separator, headerAt, header, known: new Set(header.filter(isKnown)).size, alike };
    });
  });
  // Below the first row, one known word is more likely a cell that happens to read "review" or "title".
  const score = ({ known, headerAt }: (typeof layouts)[number]): number => (known === 1 && headerAt > 0 ? 0 : known);
  return layouts.sort((a, b) => score(b) - score(a) || b.alike - a.alike)[0];
}

function distinctNames(header: string[]): string[] {
  const names = new Set<string>();
  for (const [place, cell] of header.entries()) {
    const name = cell.trim();
    names.add(name && !names.has(name) ? name : `${name} (column ${place + 1})`.trim());
  }
  return [...names];
}

function countLines(text: string, start: number, end: number): number {
  let count = 0;
  for (let at = text.indexOf("\n", start); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The rows of a CSV or TSV file that starts with `head`. */
export async function* table(
  text: AsyncIterable<string>,
  path: string,
  head: string,
  isKnown: (column: string) => boolean,
): AsyncGenerator<Row[]> {
  const { separator, headerAt, header } = findLayout(head, isKnown);
  const names = distinctNames(header);
  const isPadded = header.length > 1 && header.slice(1).every((cell) => cell.startsWith(" "));
  const rows: Row[] = [];
  let line = 1;
  let pastHeader = false;
  let unread = "";
  /** How much to parse at once. Papa reads on past a stray quote, so each one would cost a whole block. */
  let reach = 0;

  function take(cells: string[]): void {
    const isHeader = cells.every((cell, place) => cell === header[place]) && cells.length === header.length;
    // The header comes again where files were joined end to end.
    if (isHeader) pastHeader = true;
    if (isHeader || (!pastHeader && headerAt > 0) || cells.every((cell) => !cell.trim())) return;
    if (cells.length > names.length && cells.slice(names.length).some((cell) => cell.trim())) {
      rows.push({ line, problem: `has ${cells.length} cells, and the header has ${names.length}. Check its quotes` });
      return;
    }
    const fields: Fields = {};
    for (let place = 0; place < names.length; place++) {
      const cell = cells[place] ?? "";
      fields[names[place]] = isPadded ? cell.trimStart() : cell;
    }
    rows.push({ line, fields });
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

  /** A stray quote must not swallow the lines after it. TSV is often written with no quoting at all. */
  function takeOneLine(): void {
    const end = unread.indexOf("\n");
    const cells = unread.slice(0, end).split(separator);
    if (separator === "\t" && cells.length === names.length) take(cells);
    else rows.push({ line, problem: "has a quote that is not closed, or not doubled inside a quoted cell" });
    unread = unread.slice(end + 1);
    line++;
    reach = 0;
  }

  function takeAll(isLast: boolean): Row[] {
    while (unread) {
      const end = unread.indexOf("\n", reach) + 1 || unread.length;
      const reachesEnd = end === unread.length;
      if (takeRecords(end)) takeOneLine();
      else if (!reachesEnd) reach = 2 * reach + 64;
      else if (unread && (isLast || unread.length > INPUT_LIMITS.lineLength)) takeOneLine();
      else break;
    }
    return rows.splice(0);
  }

  for await (const block of wholeLines(text, path, () => line)) {
    unread += block;
    yield takeAll(false);
  }
  yield takeAll(true);
}
