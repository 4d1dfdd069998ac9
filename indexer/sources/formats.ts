import { setImmediate } from "node:timers/promises";
import type { Sequence } from "../../plugin/stores/store.js";
import { peek, type Row, toRow, totalLength } from "./row.js";

const BATCH_ROWS = 1_000;
const HEAD_LENGTH = 2 ** 16;
const ONE_OBJECT_A_LINE = /^\{.*\n\s*\{.*\}\s*\n?/;
const WRAPPED_ROWS = /^\{[^[]*?"(reviews|products|items|documents|data|rows|records|results)"\s*:\s*\[\s*\{/;

/** Where the rows stand in a file that is one JSON value, or several laid out over many lines. */
function placeOfRows(head: string): string | undefined {
  if (/^\[\s*(?:[{\]]|$)/.test(head)) return "$.*";
  const wrapper = WRAPPED_ROWS.exec(head);
  const isOneLine = !head.trimEnd().includes("\n");
  if (wrapper && (isOneLine || !/^.*\}\s*\n/.test(head) || !ONE_OBJECT_A_LINE.test(head))) return `$.${wrapper[1]}.*`;
  return /^\{\s*\n\s*"/.test(head) ? "$" : undefined;
}

/** A file's rows in batches. Its content tells the format, since Amazon and Yelp name JSON Lines ".json". */
export async function* rowsOfText(
  pieces: AsyncGenerator<string>,
  path: string,
  isKnown: (column: string) => boolean,
): AsyncGenerator<Row[]> {
  const [first, text] = await peek(pieces, (head) => totalLength(head) >= HEAD_LENGTH);
  const head = first.join("");
  if (!head) return;
  const start = head.trimStart();
  const place = placeOfRows(start);
  if (place) yield* (await import("./json-document.js")).jsonDocument(text, path, place);
  else if (/^(?:.*\n)?\{\s*["'}]/.test(start) && /^\{|^.*\n.*\}\s*(?:\n|$)/.test(start)) {
    yield* (await import("./json-lines.js")).jsonLines(text, path);
  } else yield* (await import("./table.js")).table(text, path, head, isKnown);
}

export async function* rowsOfSequence(values: Sequence<object>): AsyncGenerator<Row[]> {
  let rows: Row[] = [];
  let place = 0;
  for await (const value of values) {
    if (rows.push(toRow(++place, value)) < BATCH_ROWS) continue;
    yield rows;
    rows = [];
    // Rows from memory never wait, so timers and signals would get no turn.
    await setImmediate();
  }
  yield rows;
}
