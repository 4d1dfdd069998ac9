import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { stringify } from "csv-stringify";
import { z } from "zod";
import type { Sequence } from "../../plugin/common/async.js";

export const exportFormat = z.enum(["jsonl", "csv"]);
export type ExportFormat = z.infer<typeof exportFormat>;

const CHUNK_LENGTH = 2 ** 16;

async function* jsonLines(rows: Sequence<object>): AsyncIterable<string> {
  let chunk = "";
  for await (const row of rows) {
    chunk += `${JSON.stringify(row)}\n`;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

/** Streams rows out. In CSV, a text that a spreadsheet would run as a formula gets an apostrophe before it. */
export function writeRows(rows: Sequence<object>, format: ExportFormat, destination: Writable): Promise<void> {
  if (format === "jsonl") return pipeline(jsonLines(rows), destination);
  const number = (value: number): { value: string; escape_formulas: false } => ({
    value: `${value}`,
    escape_formulas: false,
  });
  return pipeline(rows, stringify({ header: true, escape_formulas: true, cast: { number } }), destination);
}
