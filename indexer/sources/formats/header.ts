import Papa from "papaparse";

const SEPARATORS = [", ", "; ", ",", ";", "\t", "|"];
const HEADER_WITHIN_LINES = 30;
const PREVIEW_ROWS = 10;

export interface CsvHeader {
  separator: string;
  linesAbove: number;
  cells: string[];
}

/** A table without a header row, which is known by the shape of its first line. */
export interface FixedLayout {
  firstLine: RegExp;
  separator: string;
  cells: string[];
}

interface Candidate extends CsvHeader {
  /** How many of its cells name a field. */
  known: number;
  /** How many of the next rows have its width. */
  sameWidth: number;
}

/** The header is the first line with the most column names that mean something, so a title above it does no harm. */
export function findHeader(head: string, isKnown: (column: string) => boolean, layouts: FixedLayout[]): CsvHeader {
  const layout = layouts.find(({ firstLine }) => firstLine.test(head.split("\n", 1)[0]));
  if (layout) return { ...layout, linesAbove: 0 };
  // A space belongs to the separator only where it stands before quoted cells too.
  const separators = SEPARATORS.filter((each) => head.includes(each) && !(each[1] && head.includes(`${each[0]}"`)));
  const candidates: Candidate[] = [];
  let rest = head;
  for (const [linesAbove, line] of head.split("\n", HEADER_WITHIN_LINES).entries()) {
    for (const separator of separators.length > 0 ? separators : [","]) {
      const settings = { delimiter: separator, newline: "\n", fastMode: false, preview: PREVIEW_ROWS } as const;
      const rows = line.trim() ? Papa.parse<string[]>(rest, settings).data : [];
      if (rows.length === 0) continue;
      const [cells] = rows;
      const known = new Set(cells.filter(isKnown)).size;
      const sameWidth = cells.length > 1 ? rows.filter(({ length }) => length === cells.length).length : 0;
      // Below the first line, a lone known word is more likely a cell that happens to read "review" or "title".
      candidates.push({ separator, linesAbove, cells, known: known === 1 && linesAbove > 0 ? 0 : known, sameWidth });
    }
    rest = rest.slice(line.length + 1);
  }
  candidates.sort((a, b) => b.known - a.known || (a.known && a.linesAbove - b.linesAbove) || b.sameWidth - a.sameWidth);
  return candidates[0] ?? { separator: ",", linesAbove: 0, cells: [] };
}

/** Names for the header's cells, where an empty or repeated one is named by its position. */
export function columnNames({ cells }: CsvHeader): string[] {
  const taken = new Set<string>();
  return cells.map((cell, index) => {
    const name = cell.trim();
    const isFree = name && !taken.has(name);
    taken.add(name);
    return isFree ? name : `${name} (column ${index + 1})`.trim();
  });
}
