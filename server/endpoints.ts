import type { Answer, Operation } from "../plugin/api/operations.js";
import type { Engine } from "../plugin/engine.js";
import type { Guard } from "./access.js";
import type { Admission } from "./admission.js";
import { readBody } from "./body.js";
import type { Handler, Monitor } from "./monitor.js";
import { Problem } from "./problems.js";
import { parseQueryString, queryParameters } from "./query.js";
import { reply, toJson } from "./reply.js";
import { hasBody, ROUTES, type Route } from "./routes.js";

interface Services {
  engine: Engine;
  guard: Guard;
  admission: Admission;
  monitor: Monitor;
}

export interface Endpoint {
  method: string;
  path: string;
  handle: Handler;
}

export function apiEndpoints(services: Services): Endpoint[] {
  return Object.values(ROUTES)
    .flat()
    .map((route) => ({ ...route, handle: services.monitor.watch(route.path, apiHandler(route, services)) }));
}

function apiHandler(route: Route, { engine, guard, admission, monitor }: Services): Handler {
  const { operation, bodyAs } = route;
  const parameters = queryParameters(route);
  // The engine validates its input, whatever the type says.
  const ask = (input: unknown): Promise<Answer<Operation>> => engine[operation](input as never);
  return async (request, response) => {
    guard(request, route.needs);
    const fromUrl = Object.assign(parseQueryString(request.url, parameters), request.params);
    const answer = await admission.run(async (hold) => {
      if (!hasBody(route)) return fromUrl;
      const body = await readBody(request, response, hold);
      return bodyAs ? { ...fromUrl, [bodyAs]: body } : body;
    }, ask);
    reply(response, 200, await toJson(answer));
    void monitor.instruments().then(({ metrics }) => metrics.countAnswer(operation, answer));
  };
}

/** Health and readiness are never refused for a key or for load, and are not recorded. */
export function serviceEndpoints({ engine, guard, monitor }: Services): Endpoint[] {
  const readiness: Handler = async (_request, response) => {
    if (await engine.ready()) return reply(response, 200, '{"status":"ready"}');
    // Anyone may ask, so the reason, which can name a folder or a cluster, is left to a call that takes a key.
    new Problem("not-ready", "No generation can be served just now. GET /v1/status says why").send(response);
  };
  const metrics: Handler = async (request, response) => {
    guard(request, "read");
    const { registry } = (await monitor.instruments()).metrics;
    reply(response, 200, await registry.metrics(), { "content-type": registry.contentType });
  };
  let described: Promise<string> | undefined;
  const description: Handler = async (_request, response) => {
    described ??= import("./openapi.js").then(({ describeApi }) => JSON.stringify(describeApi()));
    reply(response, 200, await described);
  };
  return [
    { method: "GET", path: "/healthz", handle: (_request, response) => reply(response, 200, '{"status":"ok"}') },
    { method: "GET", path: "/readyz", handle: readiness },
    { method: "GET", path: "/metrics", handle: monitor.watch("/metrics", metrics) },
    { method: "GET", path: "/openapi.json", handle: monitor.watch("/openapi.json", description) },
  ];
}
