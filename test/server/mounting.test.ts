import express from "express";
import { register } from "prom-client";
import { beforeAll, describe, expect, test } from "vitest";
import type { Engine } from "../../plugin/engine.js";
import { createRouter } from "../../server/router.js";
import { type Client, expectProblem, startApp } from "./client.js";
import { openSyntheticShop } from "./shop.js";

let engine: Engine;
beforeAll(async () => {
  engine = await openSyntheticShop();
});

/** An app with routes of its own on both sides of the mount, some of them under the mount's path. */
function shopApp(mount, router) {
  const app = express().set("query parser", "extended");
  app.get(`${mount}/early`, (_request, _response, next) => next(new URIError("the shop's own")));
  if (router) app.use(mount || "/", router);
  app.use(express.text({ type: "*/*" }));
  app.post(`${mount}/v1/users`, (request, response) => response.json({ signedUp: request.body }));
  app.get(`${mount}/v1/orders`, (request, response) => response.json(request.query));
  app.options(`${mount}/v1/search`, (_request, response) => response.send("the shop's preflight"));
  app.use((error, _request, response, _next) => response.status(418).send(error.message));
  return app;
}

describe.each(["", "/api", "/admin/tools/revector"])("a router mounted at %j", (mount) => {
  let bare: Client;
  let app: Client;
  beforeAll(async () => {
    bare = await startApp(shopApp(mount));
    app = await startApp(shopApp(mount, createRouter(engine, { logLevel: "silent" })));
  });

  test.each([
    ["GET", "/early"],
    ["POST", "/v1/users", "{not JSON"],
    ["GET", "/v1/orders?a[b]=1&c=1&c=2"],
    ["OPTIONS", "/v1/search"],
    ["GET", "/missing"],
  ])("leaves the app's answer to %s %s as it was", async (method, path, raw) => {
    const [before, after] = await Promise.all([bare, app].map(({ call }) => call(method, mount + path, { raw })));
    expect(after).toEqual({ ...before, headers: { ...before.headers, date: expect.any(String) } });
  });

  test("answers its own calls and failures", async () => {
    expect((await app.call("GET", `${mount}/v1/users?limit=2`)).body.users).toHaveLength(2);
    expectProblem(await app.call("POST", `${mount}/v1/sentiment`, { raw: "{" }), 400, /JSON/);
    expectProblem(await app.call("GET", `${mount}/v1/items/%`), 400, /percent-encoded/);
  });

  test("keeps its metrics out of the app's registry", async () => {
    expect((await app.call("GET", `${mount}/metrics`)).body).toMatch(/revector_/);
    expect(register.getMetricsAsArray()).toEqual([]);
  });
});

test("a body that the app has parsed is used, unless it was a form", async () => {
  const router = createRouter(engine, { logLevel: "silent" });
  const app = await startApp(express().use(express.json(), express.urlencoded(), router));
  const { body } = await app.call("POST", "/v1/sentiment", { json: { text: "superb" } });
  expect(body).toEqual(await engine.sentiment({ text: "superb" }));
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  expectProblem(await app.call("POST", "/v1/sentiment", { raw: "text=superb", headers }), 415, /JSON/);
});

test("an app's parameters in the mount path stay out of the request", async () => {
  const app = await startApp(express().use("/:shop/revector", createRouter(engine)));
  expect((await app.call("GET", "/north/revector/v1/status")).status).toBe(200);
});

test("without its pages, the router leaves the app's home page alone", async () => {
  const app = express().use(createRouter(engine, { pages: false }));
  app.get("/", (_request, response) => response.send("home"));
  expect((await (await startApp(app)).call("GET", "/")).body).toBe("home");
});
