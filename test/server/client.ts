import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { serve } from "../../server/serve.js";
import { listening } from "../support/http.js";
import { atEnd } from "../support/stores.js";

/** Unlike `fetch`, this sends any Host header and leaves the path as it is. `json` is sent as JSON, `raw` as it is. */
export async function call(url, method, path, { json, raw, headers, ...options } = {}) {
  const body = json === undefined ? raw : JSON.stringify(json);
  const type = body === undefined ? {} : { "content-type": "application/json" };
  const sent = request(url, { method, path, headers: { ...type, ...headers }, ...options }).end(body);
  return answerTo(sent);
}

export async function answerTo(sent) {
  const [response] = await once(sent, "response");
  const content = await text(response);
  const isJson = content && response.headers["content-type"]?.includes("json");
  return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(content) : content };
}

export type Client = ReturnType<typeof clientOf>;

function clientOf(url) {
  return { url, call: (method, path, options) => call(url, method, path, options) };
}

export async function startServer(engine, options = {}) {
  const { url, close } = await serve(engine, { port: 0, logLevel: "silent", ...options });
  atEnd(close);
  return { ...clientOf(url), close };
}

export async function startApp(app) {
  return clientOf(await listening(app));
}

export function expectProblem(answer, status, detail) {
  expect(answer.body).toMatchObject({ type: "about:blank", status, detail: expect.stringMatching(detail) });
  expect(answer.status).toBe(status);
  expect(answer.headers["content-type"]).toBe("application/problem+json");
}

/** An engine with some of its methods replaced. */
export function altered(engine, methods) {
  return new Proxy(engine, { get: (target, name) => methods[name] ?? target[name] });
}
