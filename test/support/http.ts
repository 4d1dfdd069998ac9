import { once } from "node:events";
import { createServer } from "node:http";
import { atEnd } from "./stores.js";

/** Serves a request handler or an Express app until the file's tests end. Resolves to the server's URL. */
export async function listening(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  atEnd(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
