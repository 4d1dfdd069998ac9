import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { backup } from "../../indexer/backup/backup.js";
import { restore } from "../../indexer/backup/restore.js";
import { rollback } from "../../indexer/publish/publish.js";
import { FORMAT } from "../../plugin/stores/contract/manifest.js";
import { OnlyShard } from "../../plugin/stores/elasticsearch/shard.js";
import { all, failure, opened, readJournal } from "../stores/drafts.js";
import { idsOf, plantedShop } from "../support/planted.js";
import { openEngine, openShop, publishRows } from "../support/shop.js";
import { scratchDirectory, storesUnderTest } from "../support/stores.js";

// A purge waits half a minute on Elasticsearch, and has tests of its own.
vi.spyOn(OnlyShard.prototype, "expunge").mockResolvedValue();

const rows = plantedShop({ fans: 4 });
const ERASED = "tea-fan-0@example.com";
const TEXT = "Très bon\u2028👍\nreally";

async function backUp(settings) {
  const file = join(scratchDirectory(), "shop.backup");
  await backup({ ...settings, out: file });
  return file;
}

const historyOf = async (engine, user) => idsOf(await engine.history({ user })).sort();
const review = (engine, user, item) => engine.addReviews({ reviews: [{ user, item, rating: 5, text: TEXT }] });
const eventsOf = async (settings) => (await all((await opened(settings)).events.scan())).flat();

describe.each(storesUnderTest)("a backup of the $name store", (source) => {
  let shop, file, id;
  beforeAll(async () => {
    shop = await openShop(rows, source);
    const { engine } = shop;
    [id] = (await review(engine, "newcomer", "tea-5")).ids;
    await engine.putItem({ item: "tea-1", fields: { price: 99 } });
    await engine.putItem({ item: "samovar", fields: { title: "Samovar" } });
    await engine.deleteItem({ item: "bike-7" });
    await engine.deleteUser({ user: ERASED });
    await engine.addEvents({ events: [{ user: "browser", item: "tea-6", type: "view" }] });
    file = await backUp(shop.settings);
  });

  async function expectShop(engine) {
    expect(await historyOf(engine, "newcomer")).toEqual(["tea-5"]);
    expect(await historyOf(engine, ERASED)).toEqual([]);
    expect((await engine.item({ item: "tea-1" })).attributes.price).toBe(99);
    const listed = idsOf(await engine.recommend({ limit: 100 }));
    expect([listed.includes("samovar"), listed.includes("bike-7")]).toEqual([true, false]);
  }

  test.each(storesUnderTest)("moves the shop to an empty $name store, with its ids and events", async (target) => {
    const settings = target.fresh();
    expect(await restore({ ...settings, file })).toMatchObject({ events: 1, needsReindex: true });
    expect(await restore({ ...settings, file })).toMatchObject({ entries: 0 });
    expect(await eventsOf(settings)).toEqual(await eventsOf(shop.settings));
    await publishRows(settings, rows);
    const engine = await openEngine(settings);
    await expectShop(engine);
    const { reviews } = await engine.nearestReviews({ user: "x", item: "tea-5", limit: 100 });
    expect(reviews).toContainEqual(expect.objectContaining({ id, text: TEXT }));
    await engine.deleteReview({ id });
    expect(await historyOf(engine, "newcomer")).toEqual([]);
  });

  test("stops a store that was reindexed without it from serving, until the next reindex", async () => {
    const { engine, settings, republish } = await openShop(rows, source);
    expect(await restore({ ...settings, file })).toMatchObject({ needsReindex: true });
    await expect(engine.refresh()).rejects.toMatchObject(failure("not-ready", /Run revector reindex/));
    await expect(engine.history({ user: ERASED })).rejects.toMatchObject(failure("not-ready"));
    await republish();
    await expectShop(engine);
    await expect(rollback(settings)).rejects.toMatchObject(failure("refused"));
  });

  test("is refused by another store with writes of its own, which stays as it was", async () => {
    const { engine, settings } = await openShop(rows, source);
    await engine.deleteUser({ user: "bike-fan-0@example.com" });
    const { journal } = await opened(settings);
    const before = [await journal.secret(), await readJournal(journal)];
    await expect(restore({ ...settings, file })).rejects.toMatchObject(failure("refused", /writes of its own/));
    expect([await journal.secret(), await readJournal(journal)]).toEqual(before);
  });

  test("merges two histories of one shop: later writes stay, and erasures reach both", async () => {
    const settings = source.fresh();
    await restore({ ...settings, file });
    await publishRows(settings, rows);
    const [here, there] = [await openEngine(settings), shop.engine];
    // Two stores order their writes by the clock alone, which counts milliseconds.
    const later = () => new Promise((resolve) => setTimeout(resolve, 3));
    for (const [first, second, user] of [
      [here, there, "ann"],
      [there, here, "bob"],
    ]) {
      await review(first, user, "tea-8");
      const session = `${user}'s visit`;
      await first.addEvents({ events: [user, undefined].map((user) => ({ user, session, item: "tea-8" })) });
      await later();
      await second.deleteUser({ user });
      await later();
      await review(first, user, "tea-9");
      await first.addEvents({ events: [{ user, item: "tea-9" }] });
      await first.putItem({ item: "tea-2", fields: { title: "Earlier", [user]: 1 } });
      await later();
      await second.putItem({ item: "tea-2", fields: { title: `After ${user}` } });
      await later();
    }
    await here.deleteReview({ id });
    expect(await restore({ ...settings, file: await backUp(shop.settings) })).toMatchObject({ needsReindex: false });

    const events = (await eventsOf(settings)).map(({ user, item }) => `${user} ${item}`);
    expect(events.sort()).toEqual(["ann tea-9", "bob tea-9", "browser tea-6"]);
    for (const step of [() => undefined, () => publishRows(settings, rows)]) {
      await step();
      await here.refresh();
      for (const user of ["ann", "bob"]) expect(new Set(await historyOf(here, user))).toEqual(new Set(["tea-9"]));
      expect(await historyOf(here, "newcomer")).toEqual([]);
      expect((await here.item({ item: "tea-2" })).title).toBe("After bob");
    }
  });

  test("holds every write that was acknowledged before it began, while writes go on", async () => {
    const { engine, settings } = shop;
    const [acknowledged, writing] = [[], new AbortController()];
    const writes = (async () => {
      for (let n = 0; !writing.signal.aborted; n++) {
        const reviews = Array.from({ length: 300 }, (_, m) => ({ id: `w${n}-${m}`, item: "tea-3", rating: 4 }));
        acknowledged.push(...(await engine.addReviews({ reviews })).ids);
        await new Promise(setImmediate);
      }
    })();
    await vi.waitUntil(() => acknowledged.length > 1_000, 60_000);
    const before = [...acknowledged];
    const text = `${gunzipSync(readFileSync(await backUp(settings).finally(() => writing.abort())))}`;
    await writes;
    const held = new Set(text.match(/w\d+-\d+/g));
    expect(before.filter((id) => !held.has(id))).toEqual([]);
  });
});

describe("a backup file", () => {
  let settings, file;
  beforeAll(async () => {
    ({ settings } = await openShop(rows));
    await review(await openEngine(settings), "ann", "tea-1");
    file = await backUp(settings);
  });

  const edited = (edit) => (bytes) => gzipSync(edit(`${gunzipSync(bytes)}`));
  test.each([
    ["cut short", (bytes) => bytes.subarray(0, -20), /damaged/],
    ["with a wrong checksum", (bytes) => bytes.map((byte, at) => byte ^ +(at === bytes.length - 6)), /damaged/],
    ["without its last line", edited((text) => text.replace(/\{"end.*\n/, "")), /cut short/],
    ["without an entry", edited((text) => text.replace(/\{"entry.*\n/, "")), /cut short/],
    ["with a row of another shape", edited((text) => text.replace('{"entry', '{"event')), /damaged/],
    ["of a later release", edited((text) => text.replace(`"format":${FORMAT}`, '"format":99')), /newer Revector/],
    ["that is empty", () => "", /no backup/],
    ["that is an export", () => gzipSync('{"item":"a"}\n'), /no backup/],
  ])("%s is refused before the store is touched", async (_, spoil, message) => {
    const [spoilt, target] = [join(scratchDirectory(), "spoilt"), storesUnderTest[0].fresh()];
    writeFileSync(spoilt, spoil(readFileSync(file)));
    await expect(restore({ ...target, file: spoilt })).rejects.toMatchObject(failure("damaged", message));
    expect(existsSync(target.dataDir)).toBe(false);
  });

  test("is private, and is not replaced by one that fails or is of an empty store", async () => {
    const before = readFileSync(file);
    expect(statSync(file).mode & 0o077).toBe(0);
    await expect(backup({ ...settings, out: file, signal: AbortSignal.abort() })).rejects.toThrow();
    await expect(backup({ ...storesUnderTest[0].fresh(), out: file })).rejects.toMatchObject(failure("not-ready"));
    await expect(backup({ ...settings, out: `${file}-folder/b` })).rejects.toMatchObject(
      failure("invalid", /Cannot write/),
    );
    expect([readFileSync(file), readdirSync(dirname(file))]).toEqual([before, ["shop.backup"]]);
  });
});
