import { type DestinationStream, type Level, type Logger, pino } from "pino";
import type { Problem } from "./problems.js";

export interface LogOptions {
  /** `debug` logs every call, `info` (the default) those that were refused, and `warn` those that failed. */
  logLevel?: Level | "silent";
  /** Takes one line of JSON at a time. Standard error by default. */
  logStream?: DestinationStream;
}

/** All that is recorded of a call. `route` is the pattern, never the URL, which holds ids and queries. */
export interface CallRecord {
  method: string;
  route: string;
  status: number;
  ms: number;
  code?: Problem["code"];
}

export class Log {
  private readonly logger: Logger;

  constructor({ logLevel = "info", logStream = process.stderr }: LogOptions) {
    this.logger = pino({ name: "revector", level: logLevel }, logStream);
  }

  call(call: CallRecord, error: unknown): void {
    // An overloaded server has no time to spare for a line a refusal; the metrics count them.
    if (call.status < 400 || call.code === "overloaded") this.logger.debug(call, "answered");
    else if (call.status < 500) this.logger.info(call, "refused");
    else if (call.code === "internal") this.logger.error({ ...call, error: whereabouts(error) }, "failed");
    else this.logger.warn(call, "unavailable");
  }
}

/** An error without its message, which can quote a review or an id. */
function whereabouts(error: unknown): { type: string; stack?: string[] } {
  if (!(error instanceof Error)) return { type: typeof error };
  const frames = error.stack?.replace(error.message, "").match(/(?<=^ {4}at ).*/gm);
  return { type: error.name, stack: frames ?? [] };
}
