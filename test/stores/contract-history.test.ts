import { cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import pRetry from "p-retry";
import { describe, expect, test, vi } from "vitest";
import { JournalReader, markJournal, trustedCursor } from "../../plugin/journal/reader.js";
import { call, fresh, onElasticsearch, proxy } from "../elasticsearch/cluster.js";
import { idsOf, plantedShop } from "../support/planted.js";
import { openEngine, openShop, publishRows } from "../support/shop.js";
import { scratchDirectory, storesUnderTest } from "../support/stores.js";
import { all, failure, opened, readJournal } from "./drafts.js";

const rows = plantedShop({ fans: 4 });
const entries = (name, length) =>
  Array.from({ length }, (_, n) => ({ key: `${name}-${n}`, body: `{"n":${n},"nonce":"${name}${n}"}` }));
const journalFile = ({ dataDir }) => join(dataDir, "revector-journal.sqlite");

async function copyDatabase(from, to) {
  const database = new Sqlite(from);
  await database.backup(to).finally(() => database.close());
}

/** Copies the journal past Revector. Resolves to a function that puts the copy back in place, under running readers. */
async function copyJournal(settings) {
  if (settings.dataDir) {
    const copy = join(scratchDirectory(), "copy.sqlite");
    await copyDatabase(journalFile(settings), copy);
    return () => copyDatabase(copy, journalFile(settings));
  }
  const [alias, copy] = [`${settings.indexPrefix}.journal`, `${settings.indexPrefix}-copy`];
  const clone = async (from, to, aliases) => {
    await call("PUT", `${from}/_settings`, { "index.blocks.write": true });
    await call("POST", `${from}/_clone/${to}`, { settings: { "index.blocks.write": null }, aliases });
    await call("PUT", `${from}/_settings`, { "index.blocks.write": null });
  };
  await clone(`${alias}.1`, copy, {});
  // A running server can make an empty journal between the two steps.
  return () =>
    pRetry(
      async () => {
        await call("DELETE", `${alias}.1`);
        await clone(copy, `${alias}.1`, { [alias]: {} });
      },
      { retries: 5, minTimeout: 0 },
    );
}

async function loseJournal(settings) {
  if (!settings.dataDir) return call("DELETE", `${settings.indexPrefix}.journal.1`);
  for (const suffix of ["", "-wal", "-shm"]) rmSync(journalFile(settings) + suffix, { force: true });
}

function post(engine, count) {
  const reviews = Array.from({ length: count }, (_, n) => ({ user: `live-${n}`, item: "tea-5", rating: 5 }));
  return engine.addReviews({ reviews });
}

async function writeEachKind(engine) {
  await engine.deleteUser({ user: "tea-fan-0@example.com" });
  await engine.deleteItem({ item: "bike-7" });
  await engine.addReviews({ reviews: [{ user: "newcomer", item: "tea-6", rating: 5 }] });
}

async function expectEachKind(engine) {
  await engine.refresh();
  expect((await engine.history({ user: "tea-fan-0@example.com" })).total).toBe(0);
  expect(idsOf(await engine.recommend({ limit: 100 }))).not.toContain("bike-7");
  expect(idsOf(await engine.history({ user: "newcomer" }))).toEqual(["tea-6"]);
  const { reviews } = await engine.nearestReviews({ user: "x", item: rows.reviews[0].item, limit: 100 });
  expect(reviews.map(({ id }) => id)).not.toContain(rows.reviews[0].id);
}

describe.each(storesUnderTest)("the journal's history on the $name store", (store) => {
  test("it is read in pages, and a reader that fails on one is given it again", async () => {
    const { journal } = await opened(store.fresh());
    await journal.write(entries("a", 2_500));
    const sizes = (await all(journal.read({ sequence: 0 }))).map((page) => page.entries.length);
    expect(Math.max(...sizes)).toBe(1_000);

    const [reader, given] = [new JournalReader(journal, 0), []];
    const take = (changes) => void given.push(...changes.map(({ n }) => n));
    await expect(
      reader.next((changes) => (given.length ? Promise.reject(new Error()) : take(changes))),
    ).rejects.toThrow();
    await reader.next(take);
    await reader.next(take);
    expect(given).toEqual([...Array(2_500).keys()]);
  });

  test("entries are replaced and removed only as they were read", async () => {
    const { journal } = await opened(store.fresh());
    await journal.write(entries("a", 3));
    const [first, second, third, none] = await journal.get(["a-0", "a-1", "a-2", "b"]);
    expect(none).toBeUndefined();
    await journal.write([{ key: "a-0", body: "1" }]);
    const replacement = (key, over) => ({ entry: { key, body: "2" }, over });
    await journal.replace([
      replacement("a-0", first),
      replacement("a-1", second),
      replacement("a-2"),
      replacement("b"),
    ]);
    await journal.remove([first, second, third]);
    const left = (await readJournal(journal)).entries.map(({ key, body }) => `${key}=${body}`);
    expect(left).toEqual(["a-0=1", "a-1=2", "b=2"]);
  });

  test("no cursor is trusted by an older copy, even one that has grown past it", async () => {
    const settings = store.fresh();
    const { journal } = await opened(settings);
    const earlier = await markJournal(journal);
    const putBack = await copyJournal(settings);
    await journal.write(entries("lost", 3));
    const later = await markJournal(journal);
    const { cursor } = await readJournal(journal);
    await putBack();
    await journal.write(entries("new", 20));
    expect(await trustedCursor(journal, earlier)).toBe(earlier.journalCursor);
    expect(await trustedCursor(journal, later)).toBeUndefined();
    await expect(readJournal(journal, cursor)).rejects.toMatchObject(failure("gone"));
  });

  test("writes count after an older copy is put back, on a running server and on a new one", async () => {
    const { engine, settings, republish } = await openShop(rows, store);
    const putBack = await copyJournal(settings);
    await post(engine, 100);
    await republish();
    await putBack();
    // A server that could not read the journal during the copying refuses calls until its next poll.
    await vi.waitUntil(() => engine.ready(), 20_000);
    await writeEachKind(engine);
    await expectEachKind(engine);
    await post(engine, 150);
    await expectEachKind(await openEngine(settings));
  });

  test("writes count after the journal is lost, and an erasure still finds its user's reviews", async () => {
    const { engine, settings, republish } = await openShop(rows, store);
    await post(engine, 20);
    await republish();
    await engine.close();
    await loseJournal(settings);
    await writeEachKind(await openEngine(settings));
    await expectEachKind(await openEngine(settings));
  });

  test("a reindex refuses to bring back what a lost journal had deleted", async () => {
    const { engine, settings, republish } = await openShop(rows, store);
    await engine.deleteReview({ id: rows.reviews[0].id });
    await republish();
    await engine.close();
    await loseJournal(settings);
    await expect(publishRows(settings, rows)).rejects.toMatchObject(failure("refused", /would come back/));
    await expect(publishRows(settings, { ...rows, force: true })).resolves.toBeDefined();
  });
});

test("a server whose journal file is replaced stops answering, since it would miss other servers' writes", async () => {
  const { engine, settings } = await openShop(rows);
  cpSync(journalFile(settings), `${journalFile(settings)}.copy`);
  renameSync(`${journalFile(settings)}.copy`, journalFile(settings));
  for (let poll = 0; poll < 2; poll++) await engine.refresh().catch(() => undefined);
  await expect(engine.recommend()).rejects.toMatchObject(failure("unavailable", /Restart/));
});

onElasticsearch("a failover", () => {
  test("a write that takes the number of a lost one is applied, and the lost one is undone", async () => {
    const [settings, front] = [fresh(), await proxy()];
    await publishRows(settings, rows);
    const engine = await openEngine({ ...settings, elasticsearch: front.url });
    const listed = async () => idsOf(await engine.recommend({ limit: 100 }));
    const index = `${settings.indexPrefix}.journal.1`;
    const [newest] = (await call("POST", `${index}/_search`, { sort: { _seq_no: "desc" }, size: 1 })).hits.hits;

    // The old primary shows a deletion that no replica has.
    const body = JSON.stringify({ kind: "presence", item: "tea-1", deleted: true, at: Date.now(), nonce: "lost" });
    const lost = { _id: "entry:lost", _seq_no: newest.sort[0] + 1, _primary_term: 1, _source: { key: "lost", body } };
    front.meddle = async (request, pass) => {
      const answer = await pass(request);
      if (request.path.includes(".journal/_search")) answer.json.hits?.hits.push(lost);
      return answer;
    };
    await engine.refresh();
    expect(await listed()).not.toContain("tea-1");

    // Reopening an index starts a new primary term, as a promotion does.
    await call("POST", `${index}/_close`);
    await call("POST", `${index}/_open`);
    front.meddle = (request, pass) => pass(request);
    await engine.refresh();
    await engine.deleteItem({ item: "tea-2" });
    const { entries } = await readJournal((await opened(settings)).journal, { sequence: lost._seq_no });
    expect(entries[0]).toMatchObject({ sequence: lost._seq_no + 1, body: expect.stringContaining("tea-2") });
    expect(await listed()).not.toContain("tea-2");
    expect(await listed()).toContain("tea-1");
  });
});
