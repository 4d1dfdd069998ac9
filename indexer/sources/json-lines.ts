import { JSONParse } from "json-with-bigint";
import JSON5 from "json5";
import { type Row, toRow, wholeLines } from "./row.js";

/** `JSON.parse` rounds a number of this many digits, and is seven times quicker than the parser that keeps it. */
const LONG_NUMBER = /[:,[]\s*-?\d{16}/;

/** Python's output is no JSON where it holds NaN, or single quotes as Amazon's 2014 catalogues do. JSON5 has both. */
const PYTHON = /^\{'|\bNaN\b/;

function parseLine(text: string, line: number, mayHoldLongNumber: boolean): Row {
  try {
    return toRow(line, mayHoldLongNumber && LONG_NUMBER.test(text) ? JSONParse(text) : JSON.parse(text));
  } catch {
    try {
      if (PYTHON.test(text)) return toRow(line, JSON5.parse(text));
    } catch {}
    // The parser's own message quotes the line, which may hold a name or an address.
    return { line, problem: "is not valid JSON" };
  }
}

export async function* jsonLines(text: AsyncIterable<string>, path: string): AsyncGenerator<Row[]> {
  let line = 0;
  for await (const block of wholeLines(text, path, () => line + 1)) {
    const mayHoldLongNumber = /\d{16}/.test(block);
    const rows: Row[] = [];
    for (const written of block.slice(0, -1).split("\n")) {
      line++;
      const trimmed = written.trim();
      if (trimmed) rows.push(parseLine(trimmed, line, mayHoldLongNumber));
    }
    yield rows;
  }
}
