import { beforeAll, describe, expect, test } from "vitest";
import { idsOf } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const COLOURS = ["red", "green", "blue"];
const KINDS = ["tent", "stove"];
const items = Array.from({ length: 180 }, (_, n) => ({
  id: `item-${n}`,
  title: `${COLOURS[n % 3]} ${KINDS[n % 2]}`,
  category: KINDS[n % 2],
  price: (n * 37) % 180,
  cost: n,
}));
const reviews = [7, 7, 7, 4, 4, 9].map((item, n) => ({ user: `u${n}`, item: `item-${item}`, rating: 5 }));

describe.each(storesUnderTest)("a results page on $name", (store) => {
  let engine;
  beforeAll(async () => {
    ({ engine } = await openShop({ items, reviews }, store));
  });

  test.each([
    [{ query: "red tent" }, 120],
    [{ query: "red tent", match: "all" }, 30],
    [{ query: "red tent qqqq", match: "all" }, 30],
    [{ query: "red green", match: "all" }, 0],
    [{ query: "red tent", sort: "price" }, 30],
    [{ query: "red tent", sort: "price", match: "any" }, 120],
    [{ query: "red green", sort: "price" }, 120],
    [{ query: "tnet", filter: { price: { lt: 90 } } }, 45],
    [{}, 180],
    [{ query: " ", exclude: ["item-0"], sort: "price:desc" }, 179],
  ])("%j has %i matches, in its total, its facets and its pages", async (call, count) => {
    const { total, facets } = await engine.search({ ...call, facets: ["category"] });
    expect(total).toBe(count);
    expect(facets.category.values.reduce((sum, each) => sum + each.count, 0)).toBe(count);
    const ids = [];
    for (let offset = 0; offset < 200; offset += 40)
      ids.push(...idsOf(await engine.search({ ...call, offset, limit: 40 })));
    expect(ids).toHaveLength(count);
    expect(new Set(ids).size).toBe(count);
  });

  test("a sorted list is of the items with all the words, and keeps its reasons", async () => {
    const found = (await engine.search({ query: "red tent", sort: "price:desc", limit: 30 })).items;
    const prices = items.filter(({ title }) => title === "red tent").map(({ price }) => price);
    expect(found.map(({ attributes }) => attributes.price)).toEqual(prices.sort((a, b) => b - a));
    expect(found.map(({ reason }) => reason.words)).toEqual(prices.map(() => ["red", "tent"]));
  });

  test("an empty query lists the most popular first", async () => {
    expect(idsOf(await engine.search({ query: "", limit: 3 }))).toEqual(["item-7", "item-4", "item-9"]);
  });

  test("a private attribute is not counted", async () => {
    for (const query of ["tent", "qqqq"])
      await expect(engine.search({ query, facets: ["cost"] })).rejects.toMatchObject({ code: "invalid" });
  });

  test("hidden and new items count at once", async () => {
    await engine.putItem({ item: "item-0", fields: { hidden: true } });
    await engine.putItem({ item: "item-6", fields: { title: "red lamp", category: "lamp" } });
    await engine.putItem({ item: "new", fields: { title: "red tent" } });
    expect((await engine.search({ query: "red tent", match: "all" })).total).toBe(29);
    expect(idsOf(await engine.search({ offset: 179 }))).toEqual(["new"]);
  });
});
