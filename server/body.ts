import { isUtf8 } from "node:buffer";
import type { ServerResponse } from "node:http";
import express from "express";
import { LIMITS } from "../plugin/common/limits.js";
import type { RoutedRequest } from "./monitor.js";
import { Problem } from "./problems.js";

const parseJson = express.json({
  limit: LIMITS.bodyBytes,
  inflate: false,
  // `readBody` has checked the type.
  type: () => true,
  verify: (_request, _response, bytes) => {
    if (!isUtf8(bytes)) throw new Error("it is not UTF-8");
  },
});

/**
 * The request's JSON body, which the host app may have parsed already. `hold` is told of the bytes that the body will
 * take, as soon as they are known, and may throw.
 */
export async function readBody(
  request: RoutedRequest,
  response: ServerResponse,
  hold: (bytes: number) => void,
): Promise<unknown> {
  // A page of another origin can post forms and plain text without asking, but not JSON.
  if (!/^application\/json\s*(;|$)/i.test(request.headers["content-type"] ?? "")) {
    throw new Problem("not-json", "Send the body as JSON, with `Content-Type: application/json`");
  }
  let size = 0;
  function grow(bytes: number): void {
    size += bytes;
    if (size > LIMITS.bodyBytes) {
      throw new Problem("too-large", `The body is past the bodyBytes limit of ${LIMITS.bodyBytes}. Send it in parts`);
    }
    hold(bytes);
  }

  const declared = request.headers["content-length"];
  if (declared !== undefined) grow(Number(declared));
  await new Promise<void>((resolve, reject) => {
    // The parser would report an excess only once the upload had ended.
    function count(chunk: Buffer): void {
      try {
        grow(chunk.length);
      } catch (error) {
        // What is still to come is read and dropped.
        request.removeAllListeners("data");
        reject(error);
      }
    }
    if (declared === undefined) request.on("data", count);
    parseJson(request, response, (error) => {
      request.off("data", count);
      if (error) reject(unreadable(error));
      else resolve();
    });
  });
  return request.body ?? {};
}

function unreadable({ status, message }: Error & { status?: number }): Problem {
  return new Problem(status === 415 ? "not-json" : "invalid", `The body cannot be read as JSON: ${message}`);
}
