import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import type { Request, Response } from "express";
import { RevectorError } from "../plugin/common/errors.js";
import type { Engine } from "../plugin/engine.js";
import { isLoopback } from "./access.js";
import { PROBLEM_TYPE, Problem } from "./problems.js";
import { createRouter, type RouterOptions } from "./router.js";

export interface ServeOptions extends Omit<RouterOptions, "exclusive" | "hostAuthenticates"> {
  /** 0 picks a free one. */
  port: number;
  /** 127.0.0.1 by default. Any address but a loopback one needs a key. */
  host?: string;
  /** How long `close` waits for calls in progress. 10,000 by default. */
  drainMs?: number;
}

export interface RunningServer {
  url: string;
  /** Stops listening and resolves once the calls in progress are answered. The engine stays open. */
  close(): Promise<void>;
}

const HEADER_BYTES = 2 ** 16;
/** Connections waiting to be accepted. Past Node's 511, a burst would be reset by the kernel before it got a 503. */
const BACKLOG = 4_096;
const RECEIVE_MS = 60_000;
/** Longer than the minute for which load balancers usually keep an idle connection, so that they close it first. */
const KEEP_ALIVE_MS = 65_000;

/** The API and the inspector on a server of their own. */
export async function serve(engine: Engine, options: ServeOptions): Promise<RunningServer> {
  const { host = "127.0.0.1", drainMs = 10_000 } = options;
  const router = createRouter(engine, { ...options, exclusive: true, hostAuthenticates: false });
  const server = createServer({
    maxHeaderSize: HEADER_BYTES,
    requestTimeout: RECEIVE_MS,
    keepAliveTimeout: KEEP_ALIVE_MS,
  });
  const close = closer(server, drainMs);
  // The router runs without an Express app around it. An app swaps the prototype of every request and response, which
  // costs more than all the rest of this layer. The router passes on only a URL that it cannot parse.
  server.on("request", (request, response) =>
    router(request as Request, response as Response, () => malformed().send(response)),
  );
  server.on("clientError", refuseMalformed);

  try {
    const { address } = await lookup(host);
    if (!isLoopback(address) && options.apiKey === undefined && options.writeKey === undefined) {
      throw new Error("other machines could reach it, and no key is set. Set --api-key, or listen on 127.0.0.1");
    }
    await once(server.listen(options.port, address, BACKLOG), "listening");
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === "EADDRINUSE" ? "it is in use. Choose another with --port" : message;
    throw new RevectorError("invalid", `Cannot listen on ${host}, port ${options.port}: ${reason}`, { cause });
  }
  const { address, port } = server.address() as AddressInfo;
  return { url: `http://${isIPv6(address) ? `[${address}]` : address}:${port}`, close };
}

function closer(server: Server, drainMs: number): () => Promise<void> {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => sockets.add(socket.once("close", () => sockets.delete(socket))));

  async function drain(): Promise<void> {
    server.prependListener("request", (_request, response) => response.setHeader("connection", "close"));
    const sweep = setInterval(() => {
      server.closeIdleConnections();
      // Browsers connect ahead of need, and Node does not count such a connection as idle.
      for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
    }, 50);
    const deadline = setTimeout(() => server.closeAllConnections(), drainMs);
    await once(server.close(), "close");
    clearInterval(sweep);
    clearTimeout(deadline);
  }

  let draining: Promise<void> | undefined;
  return () => (draining ??= drain());
}

/** Answers what Node's parser rejects before Express sees it. */
function refuseMalformed({ code }: NodeJS.ErrnoException, socket: Duplex): void {
  const problem = malformed(code).toJSON();
  const head = `HTTP/1.1 ${problem.status} ${problem.title}\r\ncontent-type: ${PROBLEM_TYPE}\r\nconnection: close`;
  socket.end(`${head}\r\n\r\n${JSON.stringify(problem)}`, () => socket.destroy());
}

function malformed(code?: string): Problem {
  switch (code) {
    case "HPE_HEADER_OVERFLOW":
      return new Problem("headers-too-large", `The URL and headers are past the limit of ${HEADER_BYTES} bytes`);
    case "ERR_HTTP_REQUEST_TIMEOUT":
      return new Problem("timeout", `The request did not arrive whole within ${RECEIVE_MS / 1000} seconds`);
    default:
      return new Problem("invalid", "The request is not valid HTTP. Check that its URL is percent-encoded");
  }
}
