import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { storesUnderTest } from "../support/stores.js";
import { all, bytes, draft, failure, locked, opened, publish, review, snapshotOf, text } from "./drafts.js";

const nameIn = async (store, id) => text((await (await store.open(id)).rows("notes", ["name"]))[0]);

describe.each(storesUnderTest)("generations in the $name store", ({ fresh }) => {
  test("a reader started early sees nothing, then the first publish", async () => {
    const settings = fresh();
    const early = await opened(settings);
    expect(await early.pointer()).toBeUndefined();
    expect(await early.history()).toEqual([]);
    await publish(await opened(settings), draft("g1"));
    expect(await early.pointer()).toEqual({ current: "g1" });
    expect((await early.open("g1")).manifest).toEqual(draft("g1").manifest);
  });

  test("rows come back under any key, in the order asked and in the order written", async () => {
    const odd = ["", "__proto__", "7", "007", "a/b c", "A", "a", '"', "é", "e\u0301", "\0", "\ud800", "\ud801"];
    // The last two have the same FNV-1a hash.
    const hard = [...odd, "漢".repeat(512), "costarring", "liquid"];
    const numRuns = Number(process.env.PROPERTY_RUNS ?? 1500);
    const keys = [...new Set([...hard, ...fc.sample(fc.string({ unit: "binary" }), { seed: 1, numRuns })])];
    const values = fc.sample(fc.uint8Array({ maxLength: 300 }), { seed: 2, numRuns: keys.length });
    const rows = keys.map((key, n) => [key, values[n]]);
    const snapshot = await snapshotOf(fresh(), { tables: { "odd-keys": rows, other: [["7", bytes("other")]] } });

    const found = await snapshot.rows("odd-keys", [...keys.toReversed(), "no such key", "7"]);
    const expected = [...values.toReversed(), undefined, values[2]];
    expect(found.map((value) => value && new Uint8Array(value))).toEqual(expected);
    const scanned = await all(snapshot.scanRows("odd-keys"));
    expect(scanned.map(([key, value]) => [key, new Uint8Array(value)])).toEqual(rows);
    expect(snapshot.tableNames.toSorted()).toEqual(["odd-keys", "other"]);
  });

  test("values may be empty or many megabytes, and may share one buffer on their way in", async () => {
    const large = new Uint8Array(12_000_001).map((_, at) => at % 251);
    async function* rows() {
      yield ["empty", new Uint8Array()];
      yield ["large", large];
      const shared = new Uint8Array(1);
      for (const n of [1, 2]) yield [`small-${n}`, shared.fill(n)];
    }
    const snapshot = await snapshotOf(fresh(), { tables: { model: rows() } });
    const [empty, found, ...small] = await snapshot.rows("model", ["empty", "large", "small-1", "small-2"]);
    expect([empty.length, Buffer.compare(found, large), ...small.map((value) => value[0])]).toEqual([0, 0, 1, 2]);
    expect((await all(snapshot.scanRows("model"))).map(([, value]) => value.length)).toEqual([0, large.length, 1, 1]);
  });

  test("unknown and empty tables have no rows", async () => {
    const snapshot = await snapshotOf(fresh(), { tables: { empty: [] } });
    for (const table of ["empty", "unknown", "constructor"]) {
      expect(await snapshot.rows(table, ["a", "b"])).toEqual([undefined, undefined]);
      expect(await snapshot.rows(table, [])).toEqual([]);
      expect(await all(snapshot.scanRows(table))).toEqual([]);
    }
    expect(await all(snapshot.scanRecords("reviews"))).toEqual([]);
  });

  test("records come back as written, by number, across gaps", async () => {
    const full = {
      author: "ab12",
      title: "",
      text: 'Très "bien"\n<b>👍</b>',
      rating: 4.5,
      sentiment: 4.123456789,
      time: 1.7e12,
    };
    const reviews = [11, 0, 2].map((number) => [number, review(number, number === 2 ? full : {})]);
    const items = [
      [0, { id: "007", title: "Kettle", attributes: { price: 9.5, "size.cm": [1, 2], sale: true, size: "big" } }],
      [1, { id: "7", description: "Plain", attributes: JSON.parse('{"price":"ask","__proto__":"x"}') }],
    ];
    const snapshot = await snapshotOf(fresh(), { reviews, items });
    expect(await snapshot.records("reviews", [2, 1, 11, 99, 2])).toEqual([
      reviews[2][1],
      undefined,
      reviews[0][1],
      undefined,
      reviews[2][1],
    ]);
    expect(await all(snapshot.scanRecords("reviews"))).toEqual([reviews[1], reviews[2], reviews[0]]);
    expect(await all(snapshot.scanRecords("items"))).toEqual(items);
  });

  test("a switch keeps the previous generation for a rollback, and removes older and abandoned ones", async () => {
    const store = await opened(fresh());
    await publish(store, draft("g1"));
    await publish(store, draft("g2"));
    await locked(store, (publisher) => publisher.stage(draft("g3")));
    expect(await store.pointer()).toEqual({ current: "g2", previous: "g1" });
    await publish(store, draft("g4"));
    expect([await nameIn(store, "g4"), await nameIn(store, "g2")]).toEqual(["g4", "g2"]);
    for (const id of ["g1", "g3"]) await expect(store.open(id)).rejects.toMatchObject(failure("gone", id));

    await locked(store, (publisher) => publisher.activate({ current: "g2", previous: "g4" }));
    expect(await store.pointer()).toEqual({ current: "g2", previous: "g4" });
    expect((await store.history()).map(({ id }) => id)).toEqual(["g4", "g2", "g1"]);
  });

  test("a generation can be copied from an open snapshot, to replace the previous one", async () => {
    const store = await opened(fresh());
    await publish(store, draft("g1", { reviews: [[3, review(3)]] }));
    const old = await store.open("g1");
    await locked(store, async (publisher) => {
      await publisher.stage(draft("g2"));
      await publisher.stage(
        draft("g1-copy", { reviews: old.scanRecords("reviews"), tables: { notes: old.scanRows("notes") } }),
      );
      await publisher.activate({ current: "g2", previous: "g1-copy" });
    });
    expect(await nameIn(store, "g1-copy")).toBe("g1");
    expect(await (await store.open("g1-copy")).records("reviews", [3])).toEqual([review(3)]);
    await expect(store.open("g1")).rejects.toMatchObject(failure("gone"));
  });

  test("a draft that fails, is aborted or was never staged cannot become current", async () => {
    const store = await opened(fresh());
    await publish(store, draft("g1"));
    const abort = new AbortController();
    function* rows(interrupt) {
      yield ["a", bytes("a")];
      interrupt();
      yield ["b", bytes("b")];
    }
    await locked(store, async (publisher) => {
      const broken = rows(() => {
        throw new Error("the source broke");
      });
      await expect(publisher.stage(draft("g2", { tables: { notes: broken } }))).rejects.toThrow("the source broke");
      const aborted = draft("g3", { tables: { notes: rows(() => abort.abort()) } });
      await expect(publisher.stage(aborted, abort.signal)).rejects.toMatchObject({ name: "AbortError" });
      for (const current of ["g2", "g3", "g4", "g5"])
        await expect(publisher.activate({ current })).rejects.toThrow(current);
    });
    expect(await store.pointer()).toEqual({ current: "g1" });
    expect(await nameIn(store, "g1")).toBe("g1");
  });

  test("a second publisher is refused until the first lets go", async () => {
    const settings = fresh();
    const [first, second] = [await opened(settings), await opened(settings)];
    await locked(first, async () => {
      for (const store of [second, first]) await expect(store.lock()).rejects.toMatchObject(failure("locked"));
    });
    await publish(second, draft("g1"));
    expect(await first.pointer()).toEqual({ current: "g1" });
  });
});
