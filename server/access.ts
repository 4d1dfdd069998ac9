import { hash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { RevectorError } from "../plugin/common/errors.js";
import { Problem } from "./problems.js";
import type { Permission } from "./routes.js";

export interface AccessOptions {
  /** Allows reading. */
  apiKey?: string;
  /** Allows reading and writing. */
  writeKey?: string;
  /**
   * Says that the host app lets only trusted callers reach the router. Without this or a key, the router answers only
   * calls made directly from its own machine. Keys that are set are still required.
   */
  hostAuthenticates?: boolean;
}

/** Throws a `Problem` unless the request may do what it asks. */
export type Guard = (request: IncomingMessage, needs: Permission) => void;

const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127(\.\d{1,3}){3})$/;
const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;
const PROXY_HEADERS = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via"];

export function isLoopback(address: string): boolean {
  return LOOPBACK_ADDRESS.test(address);
}

export function createGuard({ apiKey, writeKey, hostAuthenticates }: AccessOptions): Guard {
  if (apiKey !== undefined || writeKey !== undefined) return keyGuard(apiKey, writeKey);
  return hostAuthenticates ? () => {} : localGuard;
}

function localGuard(request: IncomingMessage): void {
  const stranger = strangerIn(request);
  if (stranger) {
    throw new Problem(
      "forbidden",
      `No API key is set, so only direct calls from this machine are answered, and this one ${stranger}. ` +
        "Set a key (--api-key), or `hostAuthenticates` on a router that its app protects",
    );
  }
}

function strangerIn({ socket, headers }: IncomingMessage): string | undefined {
  if (!isLoopback(socket.remoteAddress ?? "")) return "came from another address";
  if (PROXY_HEADERS.some((name) => name in headers)) return "came through a proxy";
  // A web page can point its own name at 127.0.0.1, but the browser still sends that name.
  if (!LOOPBACK_HOST.test(headers.host ?? "")) return "has a Host other than localhost";
  const { origin, host, "sec-fetch-site": site } = headers;
  const foreignOrigin = origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`;
  if (foreignOrigin || site === "cross-site" || site === "same-site") return "came from a page of another Origin";
  return undefined;
}

function keyGuard(apiKey: string | undefined, writeKey: string | undefined): Guard {
  const isApiKey = matcher("API key", apiKey);
  const isWriteKey = matcher("write key", writeKey);
  const refusal =
    writeKey === undefined
      ? "This call needs the write key, and none is set. Start the server with --write-key"
      : "This call needs the write key. The key sent only reads";

  return ({ headers }, needs) => {
    const sent = headers["x-api-key"] ?? /^Bearer +(\S.*)$/i.exec(headers.authorization ?? "")?.[1];
    if (sent === undefined) throw unauthorized("This call needs a key, as `Authorization: Bearer KEY` or `X-API-Key`");
    const sentDigest = digest(`${sent}`);
    if (isWriteKey(sentDigest)) return;
    if (!isApiKey(sentDigest)) throw unauthorized("The key sent is neither the API key nor the write key");
    if (needs === "write") throw new Problem("forbidden", refusal);
  };
}

function matcher(name: string, key: string | undefined): (sentDigest: Buffer) => boolean {
  if (key === undefined) return () => false;
  if (!/^[!-~]([ -~]*[!-~])?$/.test(key)) {
    throw new RevectorError("invalid", `The ${name} must be printable ASCII, not empty, with no space at either end`);
  }
  const expected = digest(key);
  return (sentDigest) => timingSafeEqual(sentDigest, expected);
}

/** Digests are all of one length, so the comparison does not reveal a key's length either. */
function digest(key: string): Buffer {
  return hash("sha256", key, "buffer");
}

function unauthorized(detail: string): Problem {
  return new Problem("unauthorized", detail, { "www-authenticate": 'Bearer realm="Revector"' });
}
