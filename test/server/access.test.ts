import { once } from "node:events";
import { join } from "node:path";
import express from "express";
import { beforeAll, describe, expect, test } from "vitest";
import type { Engine } from "../../plugin/engine.js";
import { createRouter } from "../../server/router.js";
import { ROUTES } from "../../server/routes.js";
import { serve } from "../../server/serve.js";
import { atEnd, scratchDirectory } from "../support/stores.js";
import { type Client, call, expectProblem, startApp, startServer } from "./client.js";
import { openSyntheticShop } from "./shop.js";

const routes = Object.values(ROUTES).flat();
const write = (server, headers) => server.call("PUT", "/v1/items/product-1", { json: { stock: 3 }, headers });
const read = (server, headers) => server.call("GET", "/v1/status", { headers });
let engine: Engine;
beforeAll(async () => {
  engine = await openSyntheticShop();
});

describe("with keys", () => {
  let server: Client;
  beforeAll(async () => {
    server = await startServer(engine, { apiKey: "reader", writeKey: "writer" });
  });

  test("every call and the metrics need one", async () => {
    for (const { method, path } of [...routes, { method: "GET", path: "/metrics" }]) {
      const answer = await server.call(method, path);
      expectProblem(answer, 401, /needs a key/);
      expect(answer.headers["www-authenticate"]).toMatch(/^Bearer/);
    }
  });

  test.each(["/healthz", "/readyz", "/openapi.json", "/"])("%s needs none", async (path) => {
    expect((await server.call("GET", path)).status).toBe(200);
  });

  test.each(["read", "reader2", "READER", ""])("the wrong key %j is refused", async (key) => {
    expectProblem(await read(server, { "x-api-key": key }), 401, /neither/);
  });

  test("either header carries a key, under any host name", async () => {
    expect((await read(server, { authorization: "Bearer reader", host: "shop.example" })).status).toBe(200);
    expect((await read(server, { "x-api-key": "reader", authorization: "Basic eDp5" })).status).toBe(200);
  });

  test.each([
    "POST /v1/reviews",
    "PUT /v1/items/a",
    "DELETE /v1/items/a",
    "DELETE /v1/users/a",
    "DELETE /v1/reviews/a",
    "GET /v1/users",
  ])("the API key cannot %s", async (line) => {
    expectProblem(await server.call(...line.split(" "), { headers: { "x-api-key": "reader" } }), 403, /write key/);
  });

  test("the write key reads and writes", async () => {
    expect((await read(server, { "x-api-key": "writer" })).status).toBe(200);
    expect((await write(server, { "x-api-key": "writer" })).status).toBe(200);
  });

  test("an API key alone allows no write, and a write key alone guards reads too", async () => {
    const readOnly = await startServer(engine, { apiKey: "reader" });
    expectProblem(await write(readOnly, { "x-api-key": "reader" }), 403, /--write-key/);
    expectProblem(await read(await startServer(engine, { writeKey: "writer" })), 401, /needs a key/);
  });

  test.each(["", " padded", "clé"])("the key %j, which no header can carry, is refused at start", async (apiKey) => {
    await expect(serve(engine, { port: 0, apiKey })).rejects.toThrow(/API key must be/);
  });
});

describe("without a key", () => {
  let server: Client;
  beforeAll(async () => {
    server = await startServer(engine);
  });

  test("the server listens on loopback, and its own page reads and writes", async () => {
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect((await write(server, { origin: server.url, "sec-fetch-site": "same-origin" })).status).toBe(200);
    expect((await read(server, { host: "localhost:8080" })).status).toBe(200);
  });

  test.each([
    { host: "shop.example" },
    { host: "127.0.0.1.shop.example" },
    { origin: "https://shop.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { "sec-fetch-site": "cross-site" },
    { "x-forwarded-for": "192.0.2.1" },
  ])("a call with %j can neither read nor write", async (headers) => {
    expectProblem(await read(server, headers), 403, /No API key is set/);
    expectProblem(await write(server, headers), 403, /No API key is set/);
  });

  test("a browser's preflight is granted nothing", async () => {
    const headers = { origin: "https://shop.example", "access-control-request-method": "DELETE" };
    const answer = await server.call("OPTIONS", "/v1/users/customer-1", { headers });
    expect(answer.status).toBe(405);
    expect(Object.keys(answer.headers).join()).not.toMatch(/access-control/);
  });

  test.each(["0.0.0.0", "::", "0"])("listening on %s is refused", async (host) => {
    await expect(serve(engine, { port: 0, host })).rejects.toThrow(/--api-key/);
  });

  test("a mounted router refuses a caller that is not on loopback, whatever Host it claims", async () => {
    const socketPath = join(scratchDirectory(), "socket");
    const listener = express()
      .use(createRouter(engine, { logLevel: "silent" }))
      .listen(socketPath);
    await once(listener, "listening");
    atEnd(() => listener.close().closeAllConnections());
    expectProblem(await call("http://localhost", "GET", "/v1/status", { socketPath }), 403, /hostAuthenticates/);
  });

  test("a host app can take access control upon itself", async () => {
    const app = await startApp(express().use(createRouter(engine, { hostAuthenticates: true })));
    expect((await write(app, { host: "shop.example", "x-forwarded-for": "192.0.2.1" })).status).toBe(200);
  });
});
