import { copyFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { isOldEntry, learnedWeights } from "../../indexer/migrate/format-1.js";
import { migrate, migrateStore } from "../../indexer/migrate/migrate.js";
import { rollback } from "../../indexer/publish/publish.js";
import { idKey } from "../../plugin/journal/ids.js";
import { FORMAT } from "../../plugin/stores/contract/manifest.js";
import { OnlyShard } from "../../plugin/stores/elasticsearch/shard.js";
import { call, fresh, onElasticsearch, proxy } from "../elasticsearch/cluster.js";
import { exported, REQUESTED } from "../fixtures/format-1/shop.mjs";
import { all, failure, opened, readJournal } from "../stores/drafts.js";
import { idsOf } from "../support/planted.js";
import { openEngine, publishRows } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";
import { loadFormat1 } from "./fixture.js";

// A purge waits half a minute on Elasticsearch, and has tests of its own.
vi.spyOn(OnlyShard.prototype, "expunge").mockResolvedValue();

/** The reviews and items of the current and the previous generation. */
async function recordsOf(settings) {
  const store = await opened(settings);
  const records = [];
  for (const id of Object.values(await store.pointer())) {
    const snapshot = await store.open(id, { anyFormat: true });
    const [reviews, items] = [await all(snapshot.scanRecords("reviews")), await all(snapshot.scanRecords("items"))];
    records.push({
      reviews: reviews.map(([, { sentiment, ...review }]) => review),
      items: items.map(([, { unlisted, ...item }]) => item),
    });
  }
  return records;
}

async function expectLiveWrites(engine) {
  await engine.refresh();
  const listed = idsOf(await engine.recommend({ limit: 100 }));
  for (const [n, when] of ["early", "late"].entries()) {
    expect(idsOf(await engine.history({ user: `${when}-newcomer@example.com` })).sort()).toEqual(["bike-1", "bike-2"]);
    expect((await engine.history({ user: `${when}@example.com` })).total).toBe(0);
    expect(listed).toContain(`${when}-samovar`);
    expect(listed).not.toContain(`bike-${5 + n}`);
    expect(listed).not.toContain(`tea-${5 + n}`);
  }
  expect(idsOf(await engine.history({ user: "tea-fan-0@example.com" }))).toEqual(["tea-4"]);
  expect(listed).not.toContain("tea-7");
  expect(listed).not.toContain("discontinued");
}

describe.each(storesUnderTest)("a format 1 store: $name", (store) => {
  let settings, before, result, engine;
  beforeAll(async () => {
    settings = await loadFormat1(store.fresh());
    before = await recordsOf(settings);
  });

  test("is refused with the command that migrates it", async () => {
    await expect(openEngine(settings)).rejects.toMatchObject(failure("outdated", /Run revector migrate/));
  });

  test("keeps its generations when a migration stops midway", async () => {
    const stop = new AbortController();
    let begun = 0;
    const onProgress = (message) => message.startsWith("Migrating") && ++begun === 2 && stop.abort();
    await expect(migrate({ ...settings, signal: stop.signal, onProgress })).rejects.toThrow();
    expect(await recordsOf(settings)).toEqual(before);
  });

  test("keeps every review and item of both generations, but for an erased user's", async () => {
    result = await migrate(settings);
    expect(result).toMatchObject({ migrated: true, generation: { format: FORMAT } });
    // The ids that were plain hashes are keyed now.
    const secret = await (await opened(settings)).journal.secret();
    const keyed = (review) => ({ ...review, id: idKey(secret, review.id) });
    const kept = ({ reviews, items }) => ({
      reviews: reviews.filter(({ id }) => id !== "late-erased").map(keyed),
      items,
    });
    expect(before[0].reviews).toHaveLength(72);
    expect(await recordsOf(settings)).toEqual(before.map(kept));
    expect(await migrate(settings)).toEqual({ ...result, migrated: false });
    engine = await openEngine(settings);
  });

  test("leaves no plain hash of a user and an item in the journal", async () => {
    const { entries } = await readJournal((await opened(settings)).journal);
    expect(entries.length).toBeGreaterThan(20);
    expect(JSON.stringify(entries)).not.toMatch(/"[0-9a-f]{20}\\"|"key":"[\w-]{43}"/);
  });

  test("keeps its users, listing states, private attributes and live writes", async () => {
    await expectLiveWrites(engine);
    expect((await engine.history({ user: "no-id@example.com" })).total).toBe(3);
    expect((await engine.item({ item: "tea-1" })).attributes).toEqual({
      category: "tea",
      price: 11,
      tags: ["gift", "new"],
    });
    expect(await engine.item({ item: "tea-2" })).toMatchObject({
      description: "Rewritten late",
      attributes: { price: 78 },
    });
  });

  test("finds items by every word that requests and documents taught", async () => {
    const found = async (query, limit = 1) => idsOf(await engine.search({ query, limit })).sort();
    for (const [item, words] of Object.entries(REQUESTED)) {
      for (const word of words) expect([word, await found(word)]).toEqual([word, [item]]);
    }
    expect(await found("picnic", 2)).toEqual(["bike-4", "tea-4"]);
    expect(await found("cobbles", 2)).toEqual(["bike-1", "bike-2"]);
    expect(await found("derailleur")).toEqual(["bike-4"]);
    for (const [query, id, domain] of [
      ["apricots", "tea-4", "review"],
      ["chromoly", "bike-1", "description"],
      ["mudguards", "bike-1", "description"],
    ]) {
      const [hit] = (await engine.search({ query, explain: true })).items;
      expect(hit).toMatchObject({ id, reason: { domain, quote: expect.stringMatching(new RegExp(query, "i")) } });
    }
    const { history } = await engine.status();
    const texts = ({ domains }) => domains.find(({ name }) => name === "review").documents;
    // One review with text is the erased user's.
    expect(texts(result.generation)).toBe(texts(history.find(({ format }) => format === 1)) - 1);
  });

  test("names each weight that search could have learned as today's search does", async () => {
    const { settings } = (await engine.status()).history.find(({ format }) => format === 1);
    const old = Object.keys(learnedWeights({ settings: { search: { ...settings.search, scoring: "learned" } } }));
    expect(old.length).toBeGreaterThan(20);
    expect(result.generation.settings.search.weights.long.map(([name]) => name)).toEqual(expect.arrayContaining(old));
  });

  test("rolls back to its previous generation, and is reindexed with its live writes", async () => {
    await rollback(settings);
    await expectLiveWrites(engine);
    expect(idsOf(await engine.history({ user: "no-id@example.com" }))).toContain("tea-4");
    await rollback(settings);
    await publishRows(settings, exported());
    await expectLiveWrites(engine);
  });

  test("deletes a review by the id that release 0.1.0 made for it", async () => {
    for (const [text, user, item] of [
      ["Smoky and strong", "no-id@example.com", "tea-1"],
      ["Without an id, early", "early-newcomer@example.com", "bike-2"],
    ]) {
      expect(idsOf(await engine.history({ user }))).toContain(item);
      await engine.deleteReview({ id: before[0].reviews.find((review) => review.text === text).id });
      expect(idsOf(await engine.history({ user }))).not.toContain(item);
    }
  });

  test("is migrated by one of the engines that open it at once", async () => {
    const other = await loadFormat1(store.fresh());
    const [first, second] = await Promise.all([openEngine(other, migrateStore), openEngine(other, migrateStore)]);
    expect(first.manifest.id).toBe(second.manifest.id);
    await expectLiveWrites(second);
  });
});

describe("a migration of the embedded store", () => {
  const load = () => loadFormat1(storesUnderTest[0].fresh());
  const inJournal = (settings, work) => {
    const database = new Sqlite(join(settings.dataDir, "revector-journal.sqlite"));
    work(database);
    database.close();
  };
  /** As a server of release 0.1.0 would write it. */
  const deleteItem = (database, item, sequence = null) => {
    const body = JSON.stringify({ item, kind: "presence", deleted: true, at: Date.now() });
    database.prepare("REPLACE INTO entries VALUES (?, ?, NULL, ?)").run(sequence, item.padEnd(43, "_"), body);
  };

  test("loses nothing when it fails before the switch and again after it", async () => {
    const settings = await load();
    const { journal } = await opened(settings);
    for (const step of ["get", "remove"]) {
      const failing = vi.spyOn(Object.getPrototypeOf(journal), step).mockRejectedValue(new Error("Killed"));
      await expect(migrate(settings).finally(() => failing.mockRestore())).rejects.toThrow("Killed");
    }
    const engine = await openEngine(settings);
    await engine.putItem({ item: "tea-2", fields: { price: 1 } });
    expect(await migrate(settings)).toMatchObject({ migrated: true, generation: { id: engine.manifest.id } });
    expect((await readJournal(journal)).entries.filter(isOldEntry)).toEqual([]);
    await expectLiveWrites(engine);
    expect((await engine.item({ item: "tea-2" })).attributes.price).toBe(1);
  });

  test("takes in the writes that 0.1.0 numbered below its cursor, or made meanwhile", async () => {
    const settings = await load();
    inJournal(settings, (database) => deleteItem(database, "bike-3", 1));
    const onProgress = (message) =>
      message.startsWith("Migrating") && inJournal(settings, (database) => deleteItem(database, "bike-4"));
    await migrate({ ...settings, onProgress });
    const engine = await openEngine(settings);
    await expectLiveWrites(engine);
    for (const item of ["bike-3", "bike-4"]) expect(idsOf(await engine.recommend({ limit: 100 }))).not.toContain(item);
  });

  test("converts a copy of the old journal that is put back afterwards", async () => {
    const [settings, old] = [await load(), await load()];
    await migrate(settings);
    copyFileSync(...[old, settings].map(({ dataDir }) => join(dataDir, "revector-journal.sqlite")));
    await expectLiveWrites(await openEngine(settings, migrateStore));
  });

  test("names a damaged generation, which a reindex replaces", async () => {
    const settings = await load();
    const { current } = await (await opened(settings)).pointer();
    truncateSync(join(settings.dataDir, `revector-generation-${current}`, "data.bin"), 100);
    await expect(migrate(settings)).rejects.toMatchObject(failure("damaged", new RegExp(current)));
    await publishRows(settings, exported());
    await expectLiveWrites(await openEngine(settings, migrateStore));
  });
});

onElasticsearch("a format 1 store on Elasticsearch", () => {
  test("names the command to a server that may not migrate it, and is closed to 0.1.0 once migrated", async () => {
    const [settings, front] = [await loadFormat1(fresh()), await proxy()];
    const forbidden = { status: 403, json: { error: { type: "security_exception" } } };
    front.meddle = (request, pass) => (request.method === "PUT" ? forbidden : pass(request));
    await expect(openEngine({ ...settings, elasticsearch: front.url }, migrateStore)).rejects.toMatchObject(
      failure("outdated", /Run revector migrate.*does not allow/),
    );
    await migrate(settings);
    const indexes = Object.values(await call("GET", `${settings.indexPrefix}.*/_mapping`));
    expect(new Set(indexes.map(({ mappings }) => mappings._meta.revector.format))).toEqual(new Set([FORMAT]));
  });
});
