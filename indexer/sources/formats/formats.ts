import { setImmediate } from "node:timers/promises";
import type { Sequence } from "../../../plugin/common/async.js";
import { type InputKind, type InputRow, peek, toRow, totalLength } from "./row.js";

const BATCH_ROWS = 1_000;
const HEAD_LENGTH = 2 ** 16;
/** The keys under which an API's answer holds its rows. */
const WRAPPERS: Record<InputKind, string> = { reviews: "reviews", items: "items|products", documents: "documents" };

/** The first line may be the broken one, so the second counts too. */
function isJsonLines(start: string): boolean {
  const [first, second = ""] = start.split("\n", 2);
  return /^\{\s*["'}]/.test(first) || (/^\{\s*["']/.test(second) && second.trimEnd().endsWith("}"));
}

/** The JSONPath of the rows, for a file that is one JSON value or several indented ones. */
function jsonPathOfRows(start: string, kind: InputKind): string | undefined {
  if (/^\[\s*[{\]]/.test(start)) return "$.*";
  if (/^\{.*\}[ ,]*\n\s*\{/.test(start)) return undefined;
  const wrapper = new RegExp(`^\\{[^[]*?"(${WRAPPERS[kind]}|data|rows|records|results)"\\s*:\\s*\\[\\s*\\{`).exec(
    start,
  );
  if (wrapper) return `$.${wrapper[1]}.*`;
  return /^\{ *\n\s*"/.test(start) ? "$" : undefined;
}

/** A file's rows in batches. Its content tells the format, since Amazon and Yelp name JSON Lines ".json". */
export async function* rowsOfText(
  pieces: AsyncGenerator<string>,
  path: string,
  kind: InputKind,
  isKnown: (column: string) => boolean,
): AsyncGenerator<InputRow[]> {
  const [first, text] = await peek(pieces, (head) => totalLength(head) >= HEAD_LENGTH);
  const head = first.join("");
  const start = head.trimStart();
  const jsonPath = jsonPathOfRows(start, kind);
  if (jsonPath) yield* (await import("./json-document.js")).jsonDocument(text, path, jsonPath);
  else if (isJsonLines(start)) yield* (await import("./json-lines.js")).jsonLines(text, path);
  else {
    const [{ csvRows }, { findHeader }] = await Promise.all([import("./csv.js"), import("./header.js")]);
    yield* csvRows(text, path, findHeader(head, isKnown));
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
