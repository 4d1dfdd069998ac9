// `npm run drill -- node`: what takes a node of one's own, with TLS, the documented roles, and a power switch.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { generateShop } from "../../cli/demo/shop.js";
import { backup } from "../../indexer/backup/backup.js";
import { restore } from "../../indexer/backup/restore.js";
import { Cluster } from "../../plugin/stores/elasticsearch/cluster.js";
import { BIN, revector, startServer, toFlags, writeLines } from "../support/cli.js";
import { scratchDirectory } from "../support/stores.js";

const [, ROLES] = /```json\n(\{\n {2}"revector_reader".*?)```/s.exec(readFileSync("docs/elasticsearch.md", "utf8"));
const WRITE_KEY = "drill-key";
const reviews = writeLines(generateShop({ seed: 1, reviews: 20_000 }).reviews);
const run = promisify(execFile);

let port: number;
let password: string;
let elasticsearchCa: string;
let admin: Cluster;
let servers = [];
let first: string;

async function node(action) {
  const settings = toFlags({ port, version: process.env.ELASTICSEARCH_VERSION ?? "8", roles: ROLES });
  return (await run(process.execPath, ["scripts/elasticsearch.mjs", action, "--secure", ...settings])).stdout;
}

const as = (user, secret = password) => ({
  elasticsearch: `https://${user}:${secret}@127.0.0.1:${port}`,
  elasticsearchCa,
});
const reindexing = () => ["reindex", "--json", "--reviews", reviews, ...toFlags(as("revector_indexer"))];

async function ask({ url }, method, path) {
  const response = await fetch(url + path, { method, headers: { "x-api-key": WRITE_KEY } });
  return { status: response.status, ...(await response.json()) };
}

/** A question that no cache can answer. */
const nearest = (server) => ask(server, "GET", "/v1/users/customer-1/items/product-1/reviews?scope=all");

async function allServe(generation) {
  for (const server of servers) {
    await vi.waitFor(async () => expect(await nearest(server)).toMatchObject({ status: 200, generation }), 60_000);
  }
}

async function generationsStored() {
  const indexes = await admin.patiently((client) => client.indices.get({ index: "revector.reviews.*" }));
  return Object.keys(indexes).map((name) => name.split(".")[2]);
}

/** Starts a reindex, and resolves with it paused once it has begun to write its generation. */
async function pausedMidPublish() {
  const before = await generationsStored();
  const child = spawn(process.execPath, [BIN, ...reindexing()], { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  let output = "";
  child.stderr.on("data", (chunk) => {
    output += chunk;
  });
  await vi.waitUntil(async () => (await generationsStored()).some((id) => !before.includes(id)), {
    timeout: 200_000,
    interval: 50,
  });
  child.kill("SIGSTOP");
  return { child, exited, output: () => output };
}

beforeAll(async () => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  ({ port } = probe.address());
  await once(probe.close(), "close");
  [, password, elasticsearchCa] = /admin:(\w+)@.*certificate is in (\S+)/s.exec(await node("start"));
  admin = new Cluster(as("admin"));
});

afterAll(async () => {
  await admin?.close();
  await node("remove");
});

test("an unknown certificate, a wrong password and a missing privilege are each named, without the password", async () => {
  for (const [words, message] of [
    [["status", "--elasticsearch", as("admin").elasticsearch], /--elasticsearch-ca/],
    [["status", ...toFlags(as("admin", `${password}x`))], /wants other credentials/],
    [["reindex", "--reviews", reviews, ...toFlags(as("revector_reader"))], /does not allow indices:/],
  ]) {
    const { code, stderr } = await revector(words);
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(message) });
    expect(stderr).not.toContain(password);
  }
});

test("the documented roles suffice to publish, write, serve read-only, back up and restore", async () => {
  const serving = (user) => startServer(["serve", "--write-key", WRITE_KEY, ...toFlags(as(user))]);
  servers = await Promise.all([serving("revector_reader"), serving("revector_server")]);
  const [reader, writer] = servers;
  first = JSON.parse((await revector(reindexing())).stdout).generation.id;
  await allServe(first);

  const known = async () => (await ask(reader, "GET", "/v1/users/customer-2/items/product-1/reviews")).known.user;
  expect(await ask(reader, "DELETE", "/v1/users/customer-2")).toMatchObject({ status: 503 });
  expect(await known()).toBe(true);
  expect(await ask(writer, "DELETE", "/v1/users/customer-2")).toMatchObject({ status: 200 });
  await vi.waitFor(async () => expect(await known()).toBe(false), 10_000);

  const headers = { "x-api-key": WRITE_KEY, "content-type": "application/json" };
  const body = JSON.stringify({ events: [{ user: "customer-3", item: "product-1" }] });
  expect((await fetch(`${writer.url}/v1/events`, { method: "POST", headers, body })).ok).toBe(true);
  const file = join(scratchDirectory(), "shop.backup");
  expect(await backup({ ...as("revector_reader"), out: file })).toMatchObject({ events: 1 });
  expect(await restore({ ...as("revector_indexer"), file })).toMatchObject({ needsReindex: false });
});

test("an indexer killed mid-publish leaves the old generation serving", async () => {
  const { child, exited } = await pausedMidPublish();
  child.kill("SIGKILL");
  await exited;
  for (const server of servers) expect(await nearest(server)).toMatchObject({ status: 200, generation: first });
});

test("a node stopped mid-publish fails the reindex and the calls, and the old generation returns unaided", async () => {
  const { child, exited, output } = await pausedMidPublish();
  await node("stop");
  child.kill("SIGCONT");
  const began = performance.now();
  for (const server of servers) expect(await nearest(server)).toMatchObject({ status: 503 });
  console.log(`Two calls were refused in ${Math.round(performance.now() - began)} ms`);
  expect((await exited)[0]).toBe(1);
  expect(output()).toMatch(/cannot be reached/);
  for (const server of servers) expect((await fetch(`${server.url}/readyz`)).status).toBe(503);

  await node("start");
  await allServe(first);
  for (const log of [output(), ...servers.map((server) => server.output())]) expect(log).not.toContain(password);
});

test("the next reindex goes through, clears what was abandoned, and can be rolled back", async () => {
  const [, abandoned] = (await generationsStored()).sort();
  expect(abandoned).toBeDefined();
  const { id } = JSON.parse((await revector(reindexing())).stdout).generation;
  await allServe(id);
  const stored = await generationsStored();
  expect(stored).toHaveLength(2);
  expect(stored).not.toContain(abandoned);
  expect((await revector(["rollback", ...toFlags(as("revector_indexer"))])).code).toBe(0);
  await allServe(stored.find((other) => other !== id));
});
