import { expect, test } from "vitest";
import { opened, readJournal } from "../stores/drafts.js";
import { indexesOf } from "../support/stores.js";
import { call, fresh, onElasticsearch } from "./cluster.js";

const entries = (name, length, more = {}) =>
  Array.from({ length }, (_, index) => ({ key: `${name}-${index}`, body: `${index}`, ...more }));

onElasticsearch("the journal on Elasticsearch", () => {
  test("polling an empty store creates nothing", async () => {
    const settings = fresh();
    const store = await opened(settings);
    expect(await readJournal(store.journal)).toMatchObject({ entries: [], cursor: { sequence: 0 } });
    expect(await store.history()).toEqual([]);
    expect(await store.pointer()).toBeUndefined();
    expect(await indexesOf(settings.indexPrefix)).toEqual([]);
  });

  test("a new journal's cursor has its term at once", async () => {
    const { journal } = await opened(fresh());
    await journal.secret();
    expect((await readJournal(journal)).cursor.term).toBe(1);
  });

  test("more than 10,000 entries are read in order, and forgotten", async () => {
    const { journal } = await opened(fresh());
    const written = entries("review", 10_500, { owner: "ann" });
    await journal.write([...written, ...entries("other", 1)]);
    expect((await readJournal(journal)).entries.map(({ key }) => key)).toEqual([
      ...written.map(({ key }) => key),
      "other-0",
    ]);
    await journal.forget("ann");
    expect((await readJournal(journal)).entries.map(({ key }) => key)).toEqual(["other-0"]);
  });

  test("a reader misses nothing of long and short writes from four servers, and catches up", async () => {
    const settings = fresh();
    const [reader, ...writers] = await Promise.all([0, 1, 2, 3, 4].map(async () => (await opened(settings)).journal));
    const expected = [];
    let writing = true;
    const writes = Promise.all(
      writers.map(async (journal, writer) => {
        for (let round = 0; round < 15; round++) {
          const batch = entries(`${writer}-${round}`, writer % 2 ? 60 : 1, { body: `"${"x".repeat(2_000)}"` });
          await journal.write(batch);
          expected.push(...batch.map(({ key }) => key));
        }
      }),
    ).finally(() => {
      writing = false;
    });
    const seen = new Set();
    let cursor = { sequence: 0 };
    for (let last = false; !last; ) {
      last = !writing;
      const page = await readJournal(reader, cursor);
      for (const { key } of page.entries) seen.add(key);
      cursor = page.cursor;
    }
    await writes;
    expect([...seen].sort()).toEqual(expected.sort());
    expect(await readJournal(reader, cursor)).toEqual({ entries: [], cursor });
  });

  test("a purge leaves no deleted entry in the index's segments", async () => {
    const settings = fresh();
    const { journal } = await opened(settings);
    await journal.write([...entries("ann", 3, { owner: "ann" }), ...entries("bob", 2)]);
    await journal.write(entries("bob", 1));
    await journal.forget("ann");
    await journal.purge();
    const { _all } = await call("GET", `${settings.indexPrefix}.journal/_stats/docs,translog`);
    expect(_all.primaries).toMatchObject({ docs: { deleted: 0 }, translog: { operations: 0 } });
  });
});
