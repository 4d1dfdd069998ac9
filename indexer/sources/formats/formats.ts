import { setImmediate } from "node:timers/promises";
import type { Sequence } from "../../../plugin/common/async.js";
import { RevectorError } from "../../../plugin/common/errors.js";
import { isParquet, textOf } from "./file.js";
import type { FixedLayout } from "./header.js";
import { BATCH_ROWS, type InputKind, type InputRow, peek, toRow, totalLength } from "./row.js";

const HEAD_LENGTH = 2 ** 16;
/** The start of an API's answer that holds its rows under one of these keys. */
function wrapper(keys: string): RegExp {
  return new RegExp(`^\\{[^[]*?"(${keys}|data|rows|records|results)"\\s{0,99}:\\s{0,99}\\[\\s*\\{`, "i");
}

const WRAPPERS: Record<InputKind, RegExp> = {
  reviews: wrapper("reviews"),
  items: wrapper("items|products"),
  documents: wrapper("documents"),
  events: wrapper("events|orders"),
};

/** The first line may be the broken one, so the second counts too. */
function isJsonLines(start: string): boolean {
  const [first, second = ""] = start.split("\n", 2);
  return /^\{\s*["'}]/.test(first) || (/^\{\s*["']/.test(second) && second.trimEnd().endsWith("}"));
}

/** The JSONPath of the rows, for a file that is one JSON value or several indented ones. */
function jsonPathOfRows(start: string, kind: InputKind): string | undefined {
  if (/^\[\s*[{\]]/.test(start)) return "$.*";
  if (/^\{.*\}[ ,]*\n\s*\{/.test(start)) return undefined;
  // Magento's orders stand under "items". So do the lines of one order, but not as its first key.
  if (kind === "events" && /^\{\s*"items"/.test(start) && start.includes('"base_currency_code"')) return "$.items.*";
  const key = WRAPPERS[kind].exec(start)?.[1];
  if (key) return `$.${key}.*`;
  return /^\{ *\n\s*"/.test(start) ? "$" : undefined;
}

interface FileOptions {
  kind: InputKind;
  /** Detected when absent. */
  encoding?: string;
  onEncoding(name: string): void;
  /** Whether this names a field, which is how a table's header row is found. */
  isKnown(column: string): boolean;
  layouts: FixedLayout[];
}

/** A file's rows in batches. Its content tells the format, since Amazon and Yelp name JSON Lines ".json". */
export async function* rowsOfFile(path: string, options: FileOptions): AsyncGenerator<InputRow[]> {
  if (await isParquet(path)) return yield* (await import("./parquet.js")).parquetRows(path);
  const { kind, encoding, onEncoding, isKnown, layouts } = options;
  const pieces = textOf(path, encoding, onEncoding);
  const [first, text] = await peek(pieces, (head) => totalLength(head) >= HEAD_LENGTH);
  const head = first.join("");
  const start = head.trimStart();
  if (/^<(?:\?xml|rss|feed|!doctype|html)\b/i.test(start)) {
    throw new RevectorError("invalid", `${path} is XML or a web page. Export it as CSV, TSV or JSON`);
  }
  const jsonPath = jsonPathOfRows(start, kind);
  if (jsonPath) yield* (await import("./json-document.js")).jsonDocument(text, path, jsonPath);
  else if (isJsonLines(start)) yield* (await import("./json-lines.js")).jsonLines(text, path);
  else {
    const [{ csvRows }, { findHeader }] = await Promise.all([import("./csv.js"), import("./header.js")]);
    yield* csvRows(text, path, findHeader(head, isKnown, layouts));
  }
}

export async function* rowsOfSequence(values: Sequence<object>): AsyncGenerator<InputRow[]> {
  let rows: InputRow[] = [];
  let index = 0;
  for await (const value of values) {
    if (rows.push(toRow(++index, value)) < BATCH_ROWS) continue;
    yield rows;
    rows = [];
    // An in-memory source never yields to the event loop, so timers and signals would starve.
    await setImmediate();
  }
  yield rows;
}
