import type { Operation } from "#built/index.js";
import { hasBody, pathParameters, ROUTES } from "#built/server/routes.js";
import type { HttpCall } from "./measure/load.js";

const routes = Object.values(ROUTES)
  .flat()
  .map((route) => ({ ...route, inPath: pathParameters(route), hasBody: hasBody(route) }));

/** A call of the engine as a client would send it: as a GET where it has only plain values, and the API has one. */
export function httpCall(operation: Operation, call: object): HttpCall {
  const given: Record<string, unknown> = { ...call };
  const isPlain = Object.values(given).every((value) => typeof value !== "object");
  const fitting = routes.filter(
    (route) => route.operation === operation && route.inPath.every((name) => name in given),
  );
  const { method, path: pattern, inPath, hasBody, bodyAs } = fitting[isPlain ? 0 : fitting.length - 1];
  const encoded = (value: unknown): string =>
    encodeURIComponent(typeof value === "string" ? value : JSON.stringify(value));
  const path = pattern.replace(/:(\w+)/g, (_, name: string) => encoded(given[name]));
  const rest = Object.entries(given).filter(([name, value]) => value !== undefined && !inPath.includes(name));
  if (hasBody) return { method, path, body: JSON.stringify(bodyAs ? given[bodyAs] : Object.fromEntries(rest)) };
  return { method, path: `${path}?${rest.map(([name, value]) => `${name}=${encoded(value)}`).join("&")}` };
}
