import type { Answer, Input, Operation } from "../../plugin/api/operations.js";
import { hasBody, pathParameters, ROUTES, type Route } from "../routes.js";

export type Status = Answer<"status">;
export type Item = Omit<Answer<"similar">["items"][number], "score">;

const TIMEOUT_SECONDS = 30;

class ApiError extends Error {
  constructor(
    /** 0 when no answer came. */
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** Kept in memory only: under a mount path, storage would be shared with the host app's pages. */
let acceptedKey = "";

/** Uses a key from now on, but only if the server lets it make this call. */
export async function adoptKey(key: string, operation: "status" | "users"): Promise<void> {
  await ask(operation, {}, key);
  acceptedKey = key;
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
  const rest = Object.entries(input)
    .filter(([name, value]) => value !== undefined && !pathParameters(route).includes(name))
    .map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
  return `.${path}?${new URLSearchParams(rest)}`;
}

export async function ask<Name extends Operation>(
  operation: Name,
  input: Input<Name>,
  key = acceptedKey,
): Promise<Answer<Name>> {
  const route = routes.get(operation) as Route;
  const signal = AbortSignal.timeout(1000 * TIMEOUT_SECONDS);
  function unanswered(): never {
    const late = `The server did not answer within ${TIMEOUT_SECONDS} seconds.`;
    throw new ApiError(0, signal.aborted ? late : "The server cannot be reached.");
  }
  const response = await fetch(urlOf(route, input), {
    method: route.method,
    headers: { "content-type": "application/json", ...(key && { "x-api-key": key }) },
    body: hasBody(route) ? JSON.stringify(input) : undefined,
    signal,
  }).catch(unanswered);
  if (response.ok) return response.json().catch(unanswered);
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(response.status, problem.detail ?? `The server answered ${response.status}.`);
}
