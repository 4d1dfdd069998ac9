import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { idsOf } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const items = [
  { id: "a", title: "Steel kettle", brand: "Alvik", price: 12, cost: 4, category: ["Tea", "Kitchen"] },
  { id: "b", title: "Glass kettle", brand: "ALVIK", price: [41, 45], cost: 3, category: ["Tea", "tea"] },
  { id: "c", title: "copper kettle", brand: "Alvik", price: 24.5, cost: 2 },
  { id: "d", title: "Émail kettle", brand: "Birch", price: 12, cost: 1 },
  { id: "e", title: "Iron kettle", brand: "Birch", price: "on request" },
  { id: "f", title: "Travel kettle" },
  { id: "g", title: "Teapot", brand: "Cedar", price: 30 },
  { id: "h", title: "Prototype kettle", brand: "Secret", price: 999, hidden: true },
];

describe.each(storesUnderTest)("a results page on the $name store", (store) => {
  let engine;
  beforeAll(async () => {
    ({ engine } = await openShop({ items }, store));
  });
  const facetsOf = async (call) => (await engine.search({ query: "kettle", limit: 1, ...call })).facets;
  const sorted = async (sort) => idsOf(await engine.search({ query: "kettle", sort })).join("");

  test("facets count every match once, in one spelling, and no hidden item", async () => {
    const { brand, category, price } = await facetsOf({ facets: ["brand", "category", "price"] });
    expect(brand).toEqual({
      values: [
        { value: "Alvik", count: 3 },
        { value: "Birch", count: 2 },
      ],
      distinct: 2,
    });
    expect(category.values[0]).toEqual({ value: "Tea", count: 2 });
    expect(price).toMatchObject({ min: 12, max: 45, distinct: 5 });
  });

  test("facets follow the filter and their limit", async () => {
    const { brand } = await facetsOf({ facets: ["brand"], facetLimit: 1, filter: { price: { lt: 30 } } });
    expect(brand).toEqual({ values: [{ value: "Alvik", count: 2 }], distinct: 2 });
  });

  test.each([
    [{ facets: ["cost"] }, /"cost" is not a public attribute/],
    [{ facets: ["cost"], query: "xylophone" }, /not a public attribute/],
    [{ facets: ["Brand"] }, /spells it "brand"/],
    [{ sort: "weight:desc" }, /"weight"/],
    [{ sort: { price: "down" } }, /sort/],
  ])("%j is refused", async (call, message) => {
    await expect(facetsOf(call)).rejects.toMatchObject({ code: "invalid", message: expect.stringMatching(message) });
  });

  test("later keys break ties, and items without a number come last both ways", async () => {
    expect(await sorted(["price", "cost"])).toBe("dacbef");
    expect(await sorted(["price:desc", { cost: "desc" }])).toBe("bcadef");
    expect(await sorted("title")).toBe("cdbeaf");
  });

  test("after any live changes, the order is right and each range counts what its filter finds", async () => {
    const prices = new Map();
    const change = fc.tuple(fc.nat(11), fc.integer({ min: -50, max: 20_000 }));
    for (const [number, cents] of fc.sample(change, { seed: 1, numRuns: 20 })) {
      await engine.putItem({ item: `n${number}`, fields: { title: "Mug", brand: "Novo", price: cents / 100 } });
      prices.set(`n${number}`, cents / 100);
      const call = { query: "", filter: { brand: "novo" }, limit: 20 };
      const page = await engine.search({ ...call, facets: ["price"], sort: "price" });
      expect(idsOf(page).map((id) => prices.get(id))).toEqual([...prices.values()].sort((a, b) => a - b));
      const { ranges } = page.facets.price;
      expect(ranges.reduce((sum, { count }) => sum + count, 0)).toBe(prices.size);
      for (const { count, ...price } of ranges)
        expect((await engine.search({ ...call, filter: { brand: "novo", price } })).total).toBe(count);
    }
  });
});
