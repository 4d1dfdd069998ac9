import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { LIMITS } from "../../plugin/common/limits.js";
import type { Engine } from "../../plugin/engine.js";
import { serve } from "../../server/serve.js";
import { altered, expectProblem, startServer } from "./client.js";
import { openSyntheticShop } from "./shop.js";

const list = (user) => `/v1/users/${user}/recommendations`;
let engine: Engine;
beforeAll(async () => {
  engine = await openSyntheticShop();
});

/** A server whose `/v1/domains` waits until it is released. */
async function stalledServer(options) {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const domains = vi.fn(() => released.then(() => engine.domains({})));
  const server = await startServer(altered(engine, { domains }), options);
  async function stall(count) {
    const answers = Array.from({ length: count }, () => server.call("GET", "/v1/domains"));
    await vi.waitFor(() => expect(domains).toHaveBeenCalledTimes(count), 60_000);
    return answers;
  }
  return { ...server, stall, release };
}

async function pendingReaches(server, count) {
  const line = new RegExp(`^revector_pending_requests ${count}$`, "m");
  await vi.waitFor(async () => expect((await server.call("GET", "/metrics")).body).toMatch(line), 60_000);
}

describe("under load", () => {
  test("a call past the limit gets 503 with Retry-After, probes pass, and the server recovers", async () => {
    const server = await stalledServer({ maxPending: 3 });
    const waiting = await server.stall(3);
    const refused = await server.call("GET", list("customer-1"));
    expectProblem(refused, 503, /maxPending/);
    expect(refused.headers["retry-after"]).toBe("1");
    expect((await server.call("GET", "/readyz")).status).toBe(200);
    server.release();
    expect((await Promise.all(waiting)).map(({ status }) => status)).toEqual([200, 200, 200]);
    expect((await server.call("GET", list("customer-1"))).status).toBe(200);
  });

  test("a backlog is seen even though the store answers without waiting", async () => {
    const server = await startServer(engine, { maxPending: 5 });
    const burst = (path) => Promise.all(Array.from({ length: 40 }, () => server.call("GET", path)));
    await burst("/healthz");
    expect(new Set((await burst(list("customer-1"))).map(({ status }) => status))).toEqual(new Set([200, 503]));
  });

  test("300 calls at once are all answered by default", async () => {
    const server = await startServer(engine);
    const answers = await Promise.all(Array.from({ length: 300 }, (_, n) => server.call("GET", list(`customer-${n}`))));
    expect(answers.filter(({ status }) => status !== 200)).toEqual([]);
  });

  test("large uploads are bounded together, and abandoned ones give their room back", async () => {
    const server = await startServer(engine);
    const headers = { "content-type": "application/json", "content-length": LIMITS.bodyBytes };
    const uploads = Array.from({ length: 32 }, () =>
      request(`${server.url}/v1/sentiment`, { method: "POST", headers }),
    );
    for (const upload of uploads) upload.on("error", () => {}).write("{");
    await pendingReaches(server, 32);
    const sentiment = () => server.call("POST", "/v1/sentiment", { json: { text: "good" } });
    expectProblem(await sentiment(), 503, /body bytes/);
    for (const upload of uploads) upload.destroy();
    await pendingReaches(server, 0);
    expect((await sentiment()).status).toBe(200);
  });
});

describe("closing", () => {
  test("answers the calls in progress, takes no new one, and does not wait for idle connections", async () => {
    const server = await stalledServer({ drainMs: 600_000 });
    const { port } = new URL(server.url);
    const silent = connect(Number(port), "127.0.0.1").resume();
    await once(silent, "connect");
    const [waiting] = await server.stall(1);
    const closed = server.close();
    await expect(server.call("GET", "/healthz", { agent: false })).rejects.toThrow(/ECONNREFUSED/);
    server.release();
    expect((await waiting).status).toBe(200);
    await closed;
  });

  test("gives up on a call that never ends", async () => {
    const server = await stalledServer({ drainMs: 10 });
    const [waiting] = await server.stall(1);
    await Promise.all([expect(waiting).rejects.toThrow(/hang up/), server.close()]);
  });
});

test("a port in use is named at start", async () => {
  const port = Number(new URL((await startServer(engine)).url).port);
  await expect(serve(engine, { port })).rejects.toThrow(new RegExp(`port ${port}: it is in use`));
});

test("metrics give latency by route, the fallback share and the generation's age, and no id", async () => {
  const server = await startServer(engine);
  for (const user of ["customer-1", "customer-2", "customer-3", "stranger"]) await server.call("GET", list(user));
  await server.call("GET", "/customer-1");
  const { body } = await server.call("GET", "/metrics");
  expect(body).toContain(`_seconds_count{method="GET",route="${list(":user")}",status="200"} 4`);
  expect(body).toMatch(/^revector_fallback_share 0.25$/m);
  expect(body).toMatch(/^revector_generation_age_seconds \d/m);
  expect(body).not.toMatch(/customer|stranger/);
});

test("logs hold no id, query, text or key, and an unexpected error is logged but not shown", async () => {
  const lines = [];
  const logStream = { write: (line) => lines.push(JSON.parse(line)) };
  const sentiment = ({ text }) => Promise.reject(new TypeError(text));
  const server = await startServer(altered(engine, { sentiment }), { logLevel: "debug", logStream, apiKey: "secret" });
  const headers = { "x-api-key": "secret" };
  await server.call("GET", list("secret"), { headers });
  await server.call("GET", "/v1/search?query=secret&secret=1", { headers });
  await server.call("GET", "/secret", { headers });
  await server.call("POST", "/v1/search", { raw: "secret", headers });
  const failed = await server.call("POST", "/v1/sentiment", { json: { text: "a\n    at secret" }, headers });
  expectProblem(failed, 500, /^Revector failed unexpectedly[^/]*$/);
  await vi.waitFor(() => expect(lines.map(({ status }) => status)).toEqual([200, 400, 404, 400, 500]), 60_000);
  expect(lines[0]).toMatchObject({ method: "GET", route: list(":user") });
  expect(lines[4].error.stack[0]).toContain("operations.test.ts");
  expect(JSON.stringify(lines)).not.toContain("secret");
});
