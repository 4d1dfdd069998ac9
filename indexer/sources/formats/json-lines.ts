import { JSONParse } from "json-with-bigint";
import { fromLiteral } from "../../../plugin/rows/values.js";
import { type Fields, type InputRow, toRow, wholeLines } from "./row.js";

/** Python's single quotes, and the numbers that its `json` module writes though JSON has none such. */
const PYTHON = /^\{'|\b(?:NaN|Infinity)\b/;

function hasRoundedNumber(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object") return false;
  for (const key in value) if (hasRoundedNumber((value as Fields)[key])) return true;
  return false;
}

function parseLine(text: string, line: number): InputRow {
  try {
    // The parser that keeps long numbers takes seven times as long.
    const value = JSON.parse(text);
    return toRow(line, hasRoundedNumber(value) ? JSONParse(text) : value);
  } catch {
    const value = PYTHON.test(text) ? fromLiteral(text) : text;
    if (value !== text) return toRow(line, value);
    // The parser's own message quotes the line, which may hold a name or an address.
    return { line, problem: "is not valid JSON" };
  }
}

export async function* jsonLines(text: AsyncIterable<string>, path: string): AsyncGenerator<InputRow[]> {
  let line = 0;
  for await (const block of wholeLines(text, path, () => line + 1)) {
    const rows: InputRow[] = [];
    for (const written of block.slice(0, -1).split("\n")) {
      line++;
      const trimmed = written.trim();
      if (trimmed) rows.push(parseLine(trimmed.endsWith(",") ? trimmed.slice(0, -1) : trimmed, line));
    }
    yield rows;
  }
}
