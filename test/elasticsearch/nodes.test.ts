import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { Cluster } from "../../plugin/stores/elasticsearch/cluster.js";
import { isAllocated } from "../../plugin/stores/elasticsearch/disk.js";
import { draft, failure, opened, publish, readJournal, text } from "../stores/drafts.js";
import { indexesOf } from "../support/stores.js";
import { fresh, onElasticsearch, proxy } from "./cluster.js";

const healthy = (request, pass) => pass(request);
const dead = () => undefined;
const frozen = () => new Promise(() => {});

/** A store behind several addresses, each a proxy. */
async function behind(count, settings = {}) {
  const fronts = await Promise.all(Array.from({ length: count }, proxy));
  const { indexPrefix } = fresh();
  const store = await opened({ indexPrefix, elasticsearch: fronts.map(({ url }) => url).join(), ...settings });
  return { fronts, store, indexPrefix };
}

const nameIn = async (snapshot) => text((await snapshot.rows("notes", ["name"]))[0]);

onElasticsearch("a cluster of several nodes", () => {
  test.each([
    ["dead", dead],
    ["frozen", frozen],
  ])("is read, written and published to while each address in turn is %s", async (_, fault) => {
    const { fronts, store } = await behind(2, { elasticsearchTimeout: 20_000 });
    await publish(store, draft("g1"));
    for (const [turn, front] of fronts.entries()) {
      front.meddle = fault;
      expect(await nameIn(await store.open("g1"))).toBe("g1");
      await store.journal.write([{ key: `${turn}`, body: "1" }]);
      front.meddle = healthy;
    }
    expect((await readJournal(store.journal)).entries.map(({ key }) => key)).toEqual(["0", "1"]);

    const publisher = await store.lock();
    fronts[0].meddle = (request, pass) => {
      if (!request.path.includes("_bulk")) return pass(request);
      fronts[0].meddle = fault;
      return fault();
    };
    await publisher.stage(draft("g2"));
    await publisher.activate({ current: "g2", previous: "g1" });
    await publisher.release();
    expect(fronts[0].meddle).toBe(fault);
    expect(await nameIn(await store.open("g2"))).toBe("g2");
  });

  test("is unavailable when every address is dead, and names them", async () => {
    const { fronts, store } = await behind(2);
    for (const front of fronts) front.meddle = dead;
    const message = RegExp(`${fronts[0].url},${fronts[1].url} cannot be reached`);
    await expect(store.pointer()).rejects.toMatchObject(failure("unavailable", message));
  });

  test("does not get a live write twice because an address is silent", async () => {
    const { fronts, store } = await behind(2, { elasticsearchTimeout: 3_000 });
    await store.journal.write([{ key: "first", body: "1" }]);
    // The address that gets the write freezes.
    let writes = 0;
    for (const front of fronts) {
      front.meddle = (request, pass) => {
        if (!request.path.includes("_bulk") || writes++ > 0) return pass(request);
        front.meddle = frozen;
        return frozen();
      };
    }
    await expect(store.journal.write([{ key: "k", body: "1" }])).rejects.toMatchObject(failure("unavailable"));
    expect(writes).toBe(1);
  });

  test("does not get batch work twice because an address is busy", async () => {
    const [busy, idle] = await Promise.all([proxy(), proxy()]);
    const answer = { status: 200, json: {} };
    busy.meddle = ({ method }) => sleep(method === "GET" ? 700 : 3_500, answer);
    idle.meddle = vi.fn(() => answer);
    const cluster = new Cluster({ elasticsearch: `${busy.url},${idle.url}` });
    await cluster.patiently((client, options) => client.indices.forcemerge({ index: "absent" }, options));
    await cluster.close();
    expect(new Set(idle.meddle.mock.calls.map(([{ method }]) => method))).toEqual(new Set(["GET"]));
  });

  test("is read through one address while a node behind it is frozen, and as before once it is back", async () => {
    const { fronts, store } = await behind(1, { elasticsearchTimeout: 20_000 });
    await publish(store, draft("g1"));
    const snapshot = await store.open("g1");
    // Every shard gets a copy on the node "asleep", to which each read goes unless it prefers another.
    let [isAsleep, lastPreference] = [true, undefined];
    fronts[0].meddle = async (request, pass) => {
      const preference = new URL(request.path, fronts[0].url).searchParams.get("preference");
      if (request.path.includes("_search_shards")) {
        const { json } = await pass(request);
        return { status: 200, json: { shards: json.shards.map(([copy]) => [copy, { ...copy, node: "asleep" }]) } };
      }
      if (request.path.includes("_mget")) lastPreference = preference;
      if (isAsleep && (!preference || preference.includes("asleep"))) return frozen();
      return preference?.includes("asleep") ? { status: 200, json: { count: 1 } } : pass(request);
    };
    expect(await nameIn(snapshot)).toBe("g1");
    expect(await store.pointer()).toEqual({ current: "g1" });
    expect(lastPreference).toMatch(/^_prefer_nodes:/);

    isAsleep = false;
    await vi.waitUntil(async () => (await nameIn(snapshot)) && lastPreference === null, 20_000);
  });

  test("whose disks are full fails a reindex before it loads anything, and names them", async () => {
    const { fronts, store, indexPrefix } = await behind(1);
    await publish(store, draft("g1"));
    const deciders = [{ decider: "disk_threshold", explanation: "the node is above the high watermark" }];
    const explanation = { can_allocate: "no", node_allocation_decisions: [{ node_name: "node-1", deciders }] };
    fronts[0].meddle = vi.fn(async (request, pass) => {
      if (request.path.includes("allocation/explain")) return { status: 200, json: explanation };
      if (request.path.includes("_search_shards")) return { status: 200, json: { shards: [[]] } };
      const answer = await pass(request);
      if (answer.json.shards_acknowledged) answer.json.shards_acknowledged = false;
      return answer;
    });
    const message = /no node that will take .* The disk of node-1 is too full: .*above the high watermark/;
    await expect(publish(store, draft("g2"))).rejects.toMatchObject(failure("unavailable", message));
    expect(fronts[0].meddle.mock.calls.filter(([{ path }]) => /g2.*_bulk/.test(path))).toEqual([]);
    expect((await indexesOf(indexPrefix)).filter((name) => name.endsWith("g2"))).toEqual([]);
    expect(await store.pointer()).toEqual({ current: "g1" });
  });

  test("names the disks as the likely cause in the end, to a role that may not ask why a shard has no node", async () => {
    const front = await proxy();
    front.meddle = ({ path }) => ({ status: path.includes("explain") ? 403 : 200, json: { shards: [[]] } });
    const cluster = new Cluster({ elasticsearch: front.url });
    expect(await isAllocated(cluster, "new")).toBe(false);
    await expect(isAllocated(cluster, "new", true)).rejects.toMatchObject(failure("unavailable", /high watermark/));
    await cluster.close();
  });
});
