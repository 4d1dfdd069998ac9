// Refuses an input with more rows than a reindex takes. A long source is judged by its first rows and its length, so
// that the refusal comes before the time and the memory are spent.

import { RevectorError } from "../../../plugin/common/errors.js";
import { countLines, isParquet } from "../formats/file.js";
import { type InputKind, rowLimit } from "../formats/row.js";
import type { Source } from "./inputs.js";

const ADVICE = "Leave out the oldest, or index each part of the shop apart";
/** Where rows span several lines, the first ones tell only roughly how many the rest are. */
const ROUGH_MARGIN = 2;

const limitOf = (kind: InputKind): string => `the limit of ${rowLimit(kind).toLocaleString("en")} ${kind}`;

export function checkCount(count: number, kind: InputKind): void {
  if (count > rowLimit(kind)) throw new RevectorError("too-large", `The input is past ${limitOf(kind)}. ${ADVICE}`);
}

/** The `line` of a source's last row. Undefined where that cannot be known, or is clearly below `least`. */
async function lastLineOf(source: Source, least: number): Promise<number | undefined> {
  if (typeof source === "string") {
    if (!(await isParquet(source))) return countLines(source, least);
    return (await import("../formats/parquet.js")).countRows(source);
  }
  if ("rows" in source) return source.count?.() ?? lastLineOf(source.rows, least);
  return Array.isArray(source) ? source.length : undefined;
}

/** The first rows of a source. */
export interface Head {
  rows: number;
  firstLine: number;
  lastLine: number;
  /** How many rows of their kind were held before them, and after. */
  before: number;
  after: number;
}

/** Refuses a source that would pass the limit, if its other lines gave as many rows as those of its head. */
export async function checkForecast(source: Source, name: string, kind: InputKind, head: Head): Promise<void> {
  const lines = head.lastLine - head.firstLine + 1;
  const keptPerLine = (head.after - head.before) / lines;
  const margin = lines === head.rows ? 1 : ROUGH_MARGIN;
  const lastAllowed = head.lastLine + (margin * (rowLimit(kind) - head.after)) / keptPerLine;
  const lastLine = await lastLineOf(source, lastAllowed);
  if (lastLine === undefined || !(lastLine > lastAllowed)) return;
  const expected = Math.ceil(head.after + keptPerLine * (lastLine - head.lastLine)).toLocaleString("en");
  throw new RevectorError(
    "too-large",
    `${name}: going by its length and its first rows, the input has about ${expected} ${kind}, past ${limitOf(kind)}. ` +
      `${ADVICE}. If many of its later rows do not count, --force reads on`,
  );
}
