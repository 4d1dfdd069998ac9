import type { OutgoingHttpHeaders, ServerResponse } from "node:http";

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
