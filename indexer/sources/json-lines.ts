import { JSONParse } from "json-with-bigint";
import JSON5 from "json5";
import { type Fields, type Row, toRow, wholeLines } from "./row.js";

/** Forms that are no JSON, but JSON5: Python's NaN, and the single quotes of Amazon's 2014 catalogues. */
const PYTHON = /^\{'|\b(?:NaN|Infinity)\b/;

function hasRoundedNumber(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object") return false;
  for (const key in value) if (hasRoundedNumber((value as Fields)[key])) return true;
  return false;
}

function parseLine(text: string, line: number): Row {
  try {
    // The parser that keeps long numbers takes seven times as long.
    const value = JSON.parse(text);
    return toRow(line, hasRoundedNumber(value) ? JSONParse(text) : value);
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
    const rows: Row[] = [];
    for (const written of block.slice(0, -1).split("\n")) {
      line++;
      const trimmed = written.trim();
      if (trimmed) rows.push(parseLine(trimmed.endsWith(",") ? trimmed.slice(0, -1) : trimmed, line));
    }
    yield rows;
  }
}
