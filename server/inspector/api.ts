import type { Answer, Input, Operation } from "../../plugin/api/operations.js";
import { hasBody, pathParameters, ROUTES, type Route } from "../routes.js";

export type Status = Answer<"status">;
export type Item = Omit<Answer<"similar">["items"][number], "score">;

export class ApiError extends Error {
  constructor(
    /** 0 when no answer came. */
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Kept in memory only: under a mount path, storage would be shared with the host app's pages. */
let key = "";

export function setKey(value: string): void {
  key = value;
}

export function hasKey(): boolean {
  return key !== "";
}

// Where an operation has two routes, the later one takes a body.
const routes = new Map(
  Object.values(ROUTES)
    .flat()
    .map((route) => [route.operation, route]),
);

/** Paths are relative to the page, so they hold under any mount path. */
function urlOf(route: Route, input: Record<string, unknown>): string {
  const path = route.path.replace(/:(\w+)/g, (_match, name) => encodeURIComponent(`${input[name]}`));
  if (hasBody(route)) return `.${path}`;
  const rest = Object.entries(input).filter(
    ([name, value]) => value !== undefined && !pathParameters(route).includes(name),
  );
  return `.${path}?${new URLSearchParams(rest.map(([name, value]) => [name, `${value}`]))}`;
}

export async function ask<Name extends Operation>(operation: Name, input: Input<Name>): Promise<Answer<Name>> {
  const route = routes.get(operation) as Route;
  const response = await fetch(urlOf(route, input), {
    method: route.method,
    headers: { "content-type": "application/json", ...(key && { "x-api-key": key }) },
    body: hasBody(route) ? JSON.stringify(input) : undefined,
  }).catch(() => {
    throw new ApiError(0, "The server cannot be reached");
  });
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(response.status, problem.detail ?? `The server answered ${response.status}`);
}
