// `npm run drill -- cluster`: three nodes of its own and two servers, under reads, writes and events, while each node in
// turn is killed or frozen, with and without a reindex under way.

import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { Cluster } from "../../plugin/stores/elasticsearch/cluster.js";
import { withStore } from "../../plugin/stores/open.js";
import { ask, shopFlags } from "../drills/traffic.js";
import { all } from "../stores/drafts.js";
import { revector, startServer, toFlags } from "../support/cli.js";

const { DRILL_PORT: port = 9410, ELASTICSEARCH_VERSION: version = "8" } = process.env;
/** Elasticsearch drops a frozen node after about half a minute, so a freeze covers the time before and after that. */
const FAULT_MS = { SIGKILL: 5_000, SIGSTOP: 45_000 };
const LONGEST_GAP_MS = 2_000;
const PAUSE_MS = 100;

let elasticsearch: string;
let pids: number[];
let admin: Cluster;
let servers;
let reindexing: string[];
let serial = 0;
/** Users whose review, and ids of events, that a server has acknowledged. */
const acknowledged = { reviewers: [], events: [] };

async function nodes(action) {
  const flags = toFlags({ nodes: 3, port, version, heap: "512m" });
  return (await promisify(execFile)(process.execPath, ["scripts/elasticsearch.mjs", action, ...flags])).stdout;
}

/** Starts the nodes that do not run, and waits until every shard has its replica. */
async function heal() {
  const [, urls, processes] = /ready at (\S+).*processes are (\S+)/s.exec(await nodes("start"));
  [elasticsearch, pids] = [urls, processes.split(",").map(Number)];
  admin ??= new Cluster({ elasticsearch });
  const green = { wait_for_status: "green", wait_for_nodes: 3, timeout: "100s" };
  await admin.patiently((client, options) => client.cluster.health(green, options));
}

async function reindex() {
  const { code, stderr } = await revector(reindexing);
  expect(code, stderr).toBe(0);
}

async function vectorIndexes() {
  const request = { index: "revector.vectors.*", local: true };
  return Object.keys(await admin.quickly((client, options) => client.indices.get(request, options)));
}

/** No cache can answer it. */
const read = (url, user) => ask(url, "GET", `/v1/users/customer-${user}/items/product-1/reviews?scope=all`);

async function review(url) {
  const user = `writer-${serial++}`;
  await ask(url, "POST", "/v1/reviews", { reviews: [{ user, item: "product-1", rating: 4, text: "Fine" }] });
  acknowledged.reviewers.push(user);
}

async function event(url) {
  const id = `event-${serial++}`;
  await ask(url, "POST", "/v1/events", { events: [{ id, user: id, item: "product-2" }] });
  acknowledged.events.push(id);
}

/** Repeats a call until `stop`, and then until it succeeds. Resolves to the longest time without a success. */
async function longestGap(call, stop) {
  let [longest, since] = [0, performance.now()];
  for (let succeeded = false; !stop.aborted || !succeeded; ) {
    succeeded = await call().then(
      () => true,
      (error) => void expect(error.message).toMatch(/: 503 /),
    );
    longest = Math.max(longest, performance.now() - since);
    await sleep(PAUSE_MS);
    if (succeeded) since = performance.now();
  }
  return Math.round(longest);
}

async function expectAgreement() {
  const { current, events } = await withStore({ elasticsearch }, async (store) => ({
    ...(await store.pointer()),
    events: new Set((await all(store.events.scan())).flat().map(({ user }) => user)),
  }));
  expect(acknowledged.events.filter((id) => !events.has(id))).toEqual([]);
  const pairs = acknowledged.reviewers.map((user) => ({ user, item: "product-2" }));
  const answersOf = async ({ url }) => [
    await ask(url, "POST", "/v1/predictions", { pairs }),
    await ask(url, "GET", `/v1/users/${acknowledged.events.at(-1)}/recommendations`),
    await ask(url, "GET", "/v1/items/product-1"),
  ];
  await vi.waitFor(
    async () => {
      const [first, second] = await Promise.all(servers.map(answersOf));
      expect(first[0].generation).toBe(current);
      expect(first[0].predictions.filter(({ known }) => !known.user)).toEqual([]);
      expect(second).toEqual(first);
    },
    { timeout: 20_000, interval: 1_000 },
  );
}

beforeAll(async () => {
  await heal();
  reindexing = ["reindex", ...shopFlags(2_000), ...toFlags({ elasticsearch, replicas: 1 })];
  await reindex();
  // The servers start on different nodes.
  const lists = [elasticsearch, elasticsearch.split(",").reverse().join()];
  servers = await Promise.all(lists.map((list) => startServer(["serve", "--elasticsearch", list, "--replicas", "1"])));
  for (const { url } of servers) for (const call of [review, event]) await call(url);
  for (const { url } of servers) for (let user = 1; user <= 20; user++) await read(url, user);
});

afterAll(async () => {
  await admin?.close();
  await nodes("remove");
});

const faults = [true, false].flatMap((isReindexing) =>
  ["SIGSTOP", "SIGKILL"].flatMap((signal) =>
    [0, 1, 2].map((node) => [signal, node, isReindexing ? "during a reindex" : "while serving", isReindexing]),
  ),
);

test.each(faults)("%s to node %i %s", async (signal, node, when, isReindexing) => {
  await heal();
  const [master] = await admin.quickly((client) => client.cat.master({ format: "json" }));
  const before = await vectorIndexes();
  const indexer = isReindexing && revector(reindexing);
  const isPublishing = async () => (await vectorIndexes()).some((index) => !before.includes(index));
  if (indexer) await vi.waitUntil(isPublishing, { timeout: 300_000, interval: 100 });

  const stop = new AbortController();
  const calls = [(url) => read(url, 1 + (serial++ % 50)), review, event];
  const traffic = Promise.all(
    calls.map((call) => Promise.all(servers.map(({ url }) => longestGap(() => call(url), stop.signal)))),
  );
  await sleep(indexer ? 0 : 1_000);
  process.kill(pids[node], signal);
  await sleep(FAULT_MS[signal]);
  if (signal === "SIGSTOP") process.kill(pids[node], "SIGCONT");
  await sleep(3_000);
  stop.abort();
  const [reads, reviews, events] = (await traffic).map((gaps) => Math.max(...gaps));
  const indexed = await indexer;
  console.log(
    `${signal} to node ${node} ${when}, master ${master.node}. Longest gaps in ms: reads ${reads}, reviews ${reviews},`,
    `events ${events}. ${acknowledged.reviewers.length} reviews and ${acknowledged.events.length} events acknowledged.`,
  );
  await expectAgreement();
  if (indexed) expect.soft(indexed.code, indexed.stderr).toBe(0);
  expect(reads).toBeLessThanOrEqual(LONGEST_GAP_MS);
});

test("disks past the high watermark fail a reindex, which names them, and the next one goes through", async () => {
  await heal();
  const disk = (settings) => admin.patiently((client) => client.cluster.putSettings({ persistent: settings }));
  const key = "cluster.routing.allocation.disk";
  const watermarks = { low: "1000tb", high: "1000tb", flood_stage: "1b" };
  await disk({ [key]: { threshold_enabled: true, watermark: watermarks }, "cluster.info.update.interval": "10s" });
  // The watermarks count once the master has measured the disks.
  const refusesShards = async (client) => {
    const { shards_acknowledged } = await client.indices.create({ index: "probe", timeout: "1s" });
    const { status } = await client.cluster.health({ index: "probe" });
    await client.indices.delete({ index: "probe" });
    return !shards_acknowledged && status === "red";
  };
  await vi.waitUntil(() => admin.patiently(refusesShards), { timeout: 60_000, interval: 2_000 });
  const { code, stderr } = await revector(reindexing);
  console.log(stderr.trim().split("\n").at(-1));
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/The disk of node-\d+ is too full/) });
  await expectAgreement();

  await disk({ [`${key}.*`]: null });
  await reindex();
  await expectAgreement();
});
