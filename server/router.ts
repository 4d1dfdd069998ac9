import { type ErrorRequestHandler, Router } from "express";
import type { Engine } from "../plugin/engine.js";
import { type AccessOptions, createGuard } from "./access.js";
import { Admission } from "./admission.js";
import { apiEndpoints, serviceEndpoints } from "./endpoints.js";
import type { LogOptions } from "./log.js";
import { type Handler, Monitor } from "./monitor.js";
import { pageEndpoints } from "./pages.js";
import { badEncoding, Problem } from "./problems.js";

export interface RouterOptions extends AccessOptions, LogOptions {
  /** How many calls may be in progress before the next gets a 503. 1,024 by default. */
  maxPending?: number;
  /** False leaves out the inspector at `/` and the API reference at `/docs`. */
  pages?: boolean;
  /** Answer unknown paths and methods with a problem. By default they pass on to the host app. */
  exclusive?: boolean;
}

/** The route label of calls that match none. */
const UNMATCHED = "unmatched";

/** The whole HTTP API, to mount under any path. It touches no request but its own. */
export function createRouter(engine: Engine, options: RouterOptions = {}): Router {
  const admission = new Admission(options.maxPending);
  const monitor = new Monitor(engine, admission, options);
  const services = { engine, admission, monitor, guard: createGuard(options) };
  const endpoints = [...apiEndpoints(services), ...serviceEndpoints(services)];
  if (options.pages ?? true) endpoints.push(...pageEndpoints(monitor));
  const refuse = (route: string, problem: () => Problem): Handler =>
    monitor.watch(route, () => Promise.reject(problem()));

  const router = Router();
  for (const path of new Set(endpoints.map(({ path }) => path))) {
    const handlers = new Map(endpoints.filter((end) => end.path === path).map((end) => [end.method, end.handle]));
    const get = handlers.get("GET");
    if (get) handlers.set("HEAD", get);
    const allow = [...handlers.keys()].join(", ");
    const wrongMethod = refuse(path, () => new Problem("wrong-method", `${path} takes ${allow}`, { allow }));
    // With one route a method, Express would answer OPTIONS itself, ahead of the host app.
    router.all(path, (request, response, next) => {
      const handle = handlers.get(request.method) ?? (options.exclusive ? wrongMethod : undefined);
      return handle ? handle(request, response) : next();
    });
  }
  if (options.exclusive) {
    router.use(refuse(UNMATCHED, () => new Problem("not-found", "There is no such route. /openapi.json lists them")));
  }
  const undecodable = refuse(UNMATCHED, badEncoding);
  const onError: ErrorRequestHandler = (error, request, response, next) =>
    error instanceof URIError ? undecodable(request, response) : next(error);
  return router.use(onError);
}
