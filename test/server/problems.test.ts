import { request } from "node:http";
import { beforeAll, expect, test } from "vitest";
import { LIMITS } from "../../plugin/common/limits.js";
import { openEngine } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";
import { answerTo, type Client, expectProblem, startServer } from "./client.js";
import { openSyntheticShop } from "./shop.js";

const list = "/v1/users/customer-1/recommendations";
let server: Client;
beforeAll(async () => {
  server = await startServer(await openSyntheticShop());
});

test.each([
  ["an unknown route", "GET", "/v2/nothing", {}, 404, /no such route/],
  ["an unknown method", "PATCH", "/v1/items/product-1", {}, 405, /PUT, DELETE, GET/],
  ["an unknown parameter", "GET", `${list}?limt=3`, {}, 400, /"limt"/],
  ["a parameter that the path gives", "GET", `${list}?user=customer-2`, {}, 400, /"user"/],
  ["a parameter named __proto__", "GET", `${list}?__proto__=1`, {}, 400, /"__proto__"/],
  ["a repeated parameter", "GET", `${list}?limit=3&limit=4`, {}, 400, /"limit" is given twice/],
  ["a list written both ways", "GET", `${list}?exclude=a&exclude=["b"]`, {}, 400, /"exclude" is given twice/],
  ["a word for a number", "GET", `${list}?limit=ten`, {}, 400, /limit/],
  ["an empty number", "GET", `${list}?offset=`, {}, 400, /offset/],
  ["a query string beside a body", "POST", "/v1/recommendations?limit=3", { json: {} }, 400, /"limit"/],
  ["an unknown field", "POST", "/v1/recommendations", { json: { usr: "a" } }, 400, /usr/],
  ["a missing field", "POST", "/v1/sentiment", { json: {} }, 400, /text/],
  ["a badly encoded id", "GET", "/v1/items/50%", {}, 400, /percent-encoded/],
  ["a badly encoded query", "GET", "/v1/search?query=caf%E9", {}, 400, /percent-encoded/],
  ["a URL that cannot be parsed", "GET", "http://[/v1/status", {}, 400, /URL/],
  ["broken JSON", "POST", "/v1/sentiment", { raw: '{"text":' }, 400, /JSON/],
  ["a body in Latin-1", "POST", "/v1/sentiment", { raw: Buffer.from('{"text":"très"}', "latin1") }, 400, /UTF-8/],
  ["a form", "POST", "/v1/sentiment", { raw: "{}", headers: { "content-type": "text/plain" } }, 415, /Content-Type/],
  ["a gzipped body", "POST", "/v1/sentiment", { raw: "{}", headers: { "content-encoding": "gzip" } }, 415, /encoding/],
  ["a URL past the limit", "GET", `/v1/search?query=${"a".repeat(70_000)}`, {}, 431, /limit/],
  ["a length that is no number", "POST", "/v1/sentiment", { headers: { "content-length": "x" } }, 400, /HTTP/],
])("%s gets a problem that names it", async (_name, method, path, options, status, detail) => {
  expectProblem(await server.call(method, path, options), status, detail);
});

test.each([
  ["declared", { "content-length": LIMITS.bodyBytes + 1 }, 1],
  ["chunked", {}, LIMITS.bodyBytes + 1],
])("a %s body past the limit is refused before its upload ends", async (_name, headers, bytes) => {
  const upload = request(`${server.url}/v1/sentiment`, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
  });
  upload.write(" ".repeat(bytes));
  expectProblem(await answerTo(upload), 413, /bodyBytes/);
  upload.destroy();
});

test("a body at the limit is read", async () => {
  const raw = '{"text":"good"}'.padEnd(LIMITS.bodyBytes);
  expect((await server.call("POST", "/v1/sentiment", { raw })).status).toBe(200);
});

test("before the first reindex, the server is healthy but not ready", async () => {
  const engine = await openEngine(storesUnderTest[0].fresh());
  const empty = await startServer(engine);
  expect((await empty.call("GET", "/healthz")).status).toBe(200);
  expectProblem(await empty.call("GET", "/readyz"), 503, /No generation/);
  expectProblem(await empty.call("GET", list), 503, /reindex/);
  expect((await empty.call("GET", "/metrics")).body).toMatch(/^revector_generation_age_seconds nan$/im);
});
