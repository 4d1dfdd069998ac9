import { type OutgoingHttpHeaders, type ServerResponse, STATUS_CODES } from "node:http";
import { z } from "zod";
import { type ErrorCode, RevectorError } from "../plugin/common/errors.js";
import { reply } from "./reply.js";

const ENGINE_STATUSES: Record<ErrorCode, number> = {
  invalid: 400,
  "too-large": 413,
  "not-found": 404,
  "no-model": 409,
  locked: 409,
  refused: 409,
  "not-ready": 503,
  unavailable: 503,
  gone: 503,
  damaged: 503,
  outdated: 503,
};

const STATUSES = {
  ...ENGINE_STATUSES,
  unauthorized: 401,
  forbidden: 403,
  "wrong-method": 405,
  timeout: 408,
  "not-json": 415,
  "headers-too-large": 431,
  internal: 500,
  overloaded: 503,
};
type ProblemCode = keyof typeof STATUSES;

export const PROBLEM_TYPE = "application/problem+json";

export const problemSchema = z
  .object({
    type: z.literal("about:blank"),
    title: z.string(),
    status: z.int(),
    detail: z.string().describe("The cause and the fix, for a person"),
    code: z.enum(Object.keys(STATUSES)).describe("The kind of failure, for a program"),
  })
  .describe("An RFC 9457 problem document");

/** A failure as HTTP reports it. */
export class Problem extends Error {
  readonly status: number;
  private readonly headers: OutgoingHttpHeaders;

  constructor(
    readonly code: ProblemCode,
    detail: string,
    headers?: OutgoingHttpHeaders,
  ) {
    super(detail);
    this.status = STATUSES[code];
    this.headers = { "content-type": PROBLEM_TYPE, ...(this.status === 503 && { "retry-after": "1" }), ...headers };
  }

  /** The message of an unexpected error is not shown: it can hold anything. */
  static from(error: unknown): Problem {
    if (error instanceof Problem) return error;
    if (error instanceof RevectorError) return new Problem(error.code, error.message);
    return new Problem("internal", "Revector failed unexpectedly. The server's log says where");
  }

  send(response: ServerResponse): void {
    reply(response, this.status, JSON.stringify(this), this.headers);
  }

  toJSON(): z.infer<typeof problemSchema> {
    const { status, code, message } = this;
    return { type: "about:blank", title: `${STATUS_CODES[status]}`, status, detail: message, code };
  }
}

export function badEncoding(): Problem {
  return new Problem("invalid", "The URL is not valid percent-encoded UTF-8. Encode ids and values, with % as %25");
}
