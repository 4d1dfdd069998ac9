import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { inSlices } from "../plugin/common/async.js";

/** Written past Express, which would hash each answer for an ETag and apply the host app's JSON settings. */
export function reply(
  response: ServerResponse,
  status: number,
  body: string | Buffer,
  headers?: OutgoingHttpHeaders,
): void {
  // A host app's own timeout may have answered first.
  if (response.headersSent) return;
  response.writeHead(status, {
    "content-type": "application/json; charset=utf-8",
    "content-length": Buffer.byteLength(body),
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    ...headers,
  });
  response.end(body);
}

/** About a millisecond's work, for predictions and for items with their reasons. */
const ENTRIES_AT_ONCE = { predictions: 1_000, items: 100 };

/** An answer as JSON. A long list in it is written a slice at a time, with other calls answered in between. */
export function toJson(answer: { generation: string }): string | Promise<Buffer> {
  const name = "predictions" in answer ? "predictions" : "items";
  const list = (answer as Partial<Record<string, unknown>>)[name];
  if (!Array.isArray(list) || list.length <= ENTRIES_AT_ONCE[name]) return JSON.stringify(answer);
  const opening = `${JSON.stringify({ ...answer, [name]: undefined }).slice(0, -1)},"${name}":[`;
  return inSlices(list.length, ENTRIES_AT_ONCE[name], (start, end) => [
    Buffer.from((start === 0 ? opening : ",") + JSON.stringify(list.slice(start, end)).slice(1, -1)),
  ]).then((slices) => Buffer.concat([...slices, Buffer.from("]}")]));
}
