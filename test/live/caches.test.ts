import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test, vi } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { Column } from "../../plugin/catalogue/column.js";
import { Engine } from "../../plugin/engine.js";
import { FoldInCache } from "../../plugin/live/fold-in.js";
import { idsOf, plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const rows = plantedShop({ fans: 6 });

describe.each(storesUnderTest)("what a server keeps, on the $name store", (store) => {
  test("after each of many writes, it answers as one that has just started", async () => {
    const { engine, settings } = await openShop(rows, store);
    const random = seededRandom(1);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const users = [...new Set(rows.reviews.map(({ user }) => user))].slice(0, 2).concat("newcomer");
    const stored = rows.reviews.filter(({ user }) => users.includes(user));
    const items = [...stored.slice(0, 4).map(({ item }) => item), "kettle"];
    const ids = [...stored.map(({ id }) => id), "live-1", "live-2"];
    const review = () => ({ user: pick(users), item: pick(items), rating: pick([1, 3, 5]), text: pick(stored).text });
    const writes = [
      () => engine.addReviews({ reviews: [review()] }),
      () => engine.addReviews({ reviews: [{ ...review(), id: pick(ids) }] }),
      () => engine.deleteReview({ id: pick(ids) }),
      () => engine.putItem({ item: pick(items), fields: {} }),
      () => (random() < 0.4 ? engine.deleteUser({ user: pick(users) }) : engine.deleteItem({ item: pick(items) })),
    ];
    const pairs = users.flatMap((user) => items.map((item) => ({ user, item })));
    const answersOf = async (asked) => ({
      predictions: (await asked.predict({ pairs })).predictions,
      lists: await Promise.all(users.map((user) => asked.recommend({ user, limit: 20 }))),
    });
    await answersOf(engine);
    for (let turn = 0; turn < 30; turn++) {
      await pick(writes)();
      const fresh = await Engine.open(settings);
      expect(await answersOf(engine)).toEqual(await answersOf(fresh).finally(() => fresh.close()));
    }
  }, 120_000);
});

test("a change of an item's stock keeps other attributes' filters, and folded users", async () => {
  const { engine } = await openShop(rows);
  await engine.addReviews({ reviews: [{ user: "newcomer", item: "tea-1", rating: 5 }] });
  const ask = () => engine.recommend({ user: "newcomer", filter: { category: "tea" } });
  await ask();
  const spies = [vi.spyOn(FoldInCache.prototype, "fold"), vi.spyOn(Column.prototype, "itemsWith")];
  await engine.putItem({ item: "tea-2", fields: { stock: 3 } });
  await ask();
  expect(spies.map(({ mock }) => mock.calls.length)).toEqual([0, 0]);
  await engine.deleteItem({ item: "tea-2" });
  await ask();
  expect(spies.map(({ mock }) => mock.calls.length)).toEqual([1, 1]);
  for (const spy of spies) spy.mockRestore();
});

test("an item that is added or brought back trends at once by the sales that it had", async () => {
  const { engine } = await openShop(rows);
  const sales = (item, length) => Array.from({ length }, (_, n) => ({ item, type: "purchase", order: `order-${n}` }));
  const leaders = async () => idsOf(await engine.trending({ limit: 2 }));
  await engine.addEvents({ events: [...sales("tea-3", 50), ...sales("kettle", 40)] });
  await engine.deleteItem({ item: "tea-3" });
  expect(await leaders()).not.toContain("tea-3");
  await engine.putItem({ item: "tea-3", fields: {} });
  expect((await leaders())[0]).toBe("tea-3");
  await engine.putItem({ item: "kettle", fields: { title: "Kettle" } });
  expect(await leaders()).toEqual(["tea-3", "kettle"]);
});

test("an erased user's live review leaves the server's memory", async () => {
  setFlagsFromString("--expose-gc");
  const { engine } = await openShop(rows);
  const folding = vi.spyOn(FoldInCache.prototype, "fold");
  await engine.addReviews({ reviews: [{ user: "leaver", item: "tea-1", rating: 5, text: "Kept nowhere" }] });
  await engine.predict({ pairs: [{ user: "leaver", item: "tea-2" }] });
  const review = new WeakRef(folding.mock.lastCall[1].written[0]);
  folding.mockRestore();
  await engine.deleteUser({ user: "leaver" });
  await setImmediate();
  runInNewContext("gc")();
  expect(review.deref()).toBeUndefined();
});
