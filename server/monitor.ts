import type { IncomingMessage, ServerResponse } from "node:http";
import { RevectorError } from "../plugin/common/errors.js";
import type { Engine } from "../plugin/engine.js";
import type { Admission } from "./admission.js";
import type { CallRecord, Log, LogOptions } from "./log.js";
import type { Metrics } from "./metrics.js";
import { Problem } from "./problems.js";

/** What Express's router and body parser add to a request. There may be no app around them, so nothing more is used. */
export type RoutedRequest = IncomingMessage & {
  method: string;
  url: string;
  originalUrl: string;
  params: object;
  body?: unknown;
};
export type Handler = (request: RoutedRequest, response: ServerResponse) => void | Promise<void>;

const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];

/** Logs and measures calls. Its two libraries load on first use, so that they do not delay readiness. */
export class Monitor {
  private loading?: Promise<{ metrics: Metrics; log: Log }>;

  constructor(
    private readonly engine: Engine,
    private readonly admission: Admission,
    private readonly options: LogOptions,
  ) {
    if (options.logLevel !== undefined && !LOG_LEVELS.includes(options.logLevel)) {
      throw new RevectorError("invalid", `The log level "${options.logLevel}" is none of ${LOG_LEVELS.join(", ")}`);
    }
  }

  instruments(): Promise<{ metrics: Metrics; log: Log }> {
    this.loading ??= Promise.all([import("./metrics.js"), import("./log.js")]).then(([{ Metrics }, { Log }]) => ({
      metrics: new Metrics(this.engine, this.admission),
      log: new Log(this.options),
    }));
    return this.loading;
  }

  /** A handler whose failures are answered as problems, and whose calls are recorded under `route`. */
  watch(route: string, handle: Handler): Handler {
    return async (request, response) => {
      const start = performance.now();
      let failure: unknown;
      let problem: Problem | undefined;
      try {
        await handle(request, response);
      } catch (error) {
        failure = error;
        problem = Problem.from(error);
        problem.send(response);
      }
      const ms = Math.round((performance.now() - start) * 1000) / 1000;
      const call: CallRecord = { method: request.method, route, status: response.statusCode, ms, code: problem?.code };
      const { metrics, log } = await this.instruments();
      metrics.countCall(call);
      log.call(call, failure);
    };
  }
}
