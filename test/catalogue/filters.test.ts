import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { idsOf, plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const { reviews, items } = plantedShop();

/** Filters, each with a plain test of what it should mean. */
const leaves = fc.oneof(
  fc.constantFrom("Acme", "Birch", "Nobody").map((brand) => [{ brand }, (item) => item.brand === brand]),
  fc.subarray(["Acme", "Birch", "Cedar"]).map((brand) => [{ brand }, (item) => brand.includes(item.brand)]),
  fc
    .subarray(["gift", "new"])
    .map((allOf) => [{ tags: { allOf } }, (item) => allOf.every((tag) => item.tags.includes(tag))]),
  fc.constantFrom("gift", "new").map((not) => [{ tags: { not } }, (item) => !item.tags.includes(not)]),
  fc
    .tuple(fc.nat(30), fc.nat(30))
    .map(([gte, lt]) => [{ price: { gte, lt } }, ({ price }) => price >= gte && price < lt]),
  fc.nat(15).map((n) => [{ cost: { gt: 1000 + n } }, ({ cost }) => cost > 1000 + n]),
);
const combined = (parts) =>
  fc.oneof(
    parts,
    parts.map(([not, passes]) => [{ not }, (item) => !passes(item)]),
    ...[
      ["and", "every"],
      ["or", "some"],
    ].map(([name, how]) =>
      fc
        .array(parts, { maxLength: 3 })
        .map((list) => [{ [name]: list.map(([filter]) => filter) }, (item) => list[how](([, passes]) => passes(item))]),
    ),
  );

describe.each(storesUnderTest)("filters on the $name store", (store) => {
  let engine;
  beforeAll(async () => {
    ({ engine } = await openShop({ reviews: [...reviews, { user: "u", item: "retired", rating: 5 }], items }, store));
  });
  const listed = async (request) => idsOf(await engine.recommend({ limit: 100, explain: false, ...request })).sort();

  test("a list holds exactly the items that pass", async () => {
    const property = fc.asyncProperty(combined(combined(leaves)), async ([filter, passes]) => {
      expect(await listed({ filter })).toEqual(idsOf({ items: items.filter(passes) }).sort());
    });
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) });
  });

  test("a number matches however it is spelled", async () => {
    for (const price of [12, "12", "12.00", "$12"])
      expect(await listed({ filter: { price } })).toEqual(["bike-2", "tea-2"]);
  });

  test("a bound is read like a value", async () => {
    for (const lte of [10, "10", "$10", "10,50 €"])
      expect(await listed({ filter: { price: { lte } } })).toEqual(["bike-0", "tea-0"]);
  });

  test("a range is one condition", async () => {
    const or = Array.from({ length: 100 }, (_, n) => ({ price: { gte: 24 + n, lt: 25 + n } }));
    expect(await listed({ filter: { or } })).toEqual(["bike-14", "tea-14"]);
  });

  test("allow and exclude narrow the filter, and never list an item outside the catalogue", async () => {
    const request = {
      filter: { category: "tea" },
      allow: ["tea-1", "tea-2", "bike-1", "retired", "nothing"],
      exclude: ["tea-2"],
    };
    expect(await listed(request)).toEqual(["tea-1"]);
    expect(await listed({ allow: ["retired"] })).toEqual([]);
  });

  test("answers show public attributes only", async () => {
    const [{ title, attributes }] = (await engine.recommend({ allow: ["tea-1"] })).items;
    expect({ title, attributes }).toEqual({
      title: "jasmine tea model1",
      attributes: { category: "tea", brand: "Birch", price: 11 },
    });
  });

  test.each([
    [{ brnad: { not: "Acme" } }, /"brnad"/],
    [{ price: { above: 3 } }, /filter\.price\.above: unknown parameter/],
    [JSON.parse('{"__proto__": "x"}'), /__proto__/],
    [JSON.parse(`${'{"not":'.repeat(5000)}{}${"}".repeat(5000)}`), /nesting limit/],
    [{ or: Array(101).fill({ price: 1 }) }, /filterConditions limit/],
    [{ or: Array(101).fill({}) }, /filterConditions limit/],
    [{ price: { lte: "cheap" } }, /"cheap" is no bound for "price", which holds numbers/],
    [{ price: { lte: "" } }, /no bound/],
    [{ brand: { gt: 5 } }, /"brand", which holds text/],
  ])("a filter that cannot be meant is refused by name (%#)", async (filter, message) => {
    await expect(engine.recommend({ filter })).rejects.toMatchObject({
      code: "invalid",
      message: expect.stringMatching(message),
    });
  });
});

describe.each(storesUnderTest)("spellings, dates and live changes on the $name store", (store) => {
  let engine;
  beforeAll(async () => {
    const items = [
      { id: "a", title: "Kettle", brand: "Große", released: "2024-03-13" },
      { id: "b", title: "Mug", brand: "GROSSE", released: "2024-03-14T09:30:00Z" },
      { id: "c", title: "Pot", brand: "große", released: "2024-03-15T00:30:00+02:00" },
      { id: "d", title: "Pan", brand: "Other", released: "2025-01-01" },
      { id: "e", title: "Lid", brand: "Other", released: "unknown" },
    ];
    ({ engine } = await openShop({ items }, store));
  });
  const listed = async (call) =>
    idsOf(await engine.recommend({ limit: 100, explain: false, ...call }))
      .sort()
      .join("");

  test("values that differ in case are one value", async () => {
    expect(await listed({ filter: { brand: "grosse" } })).toBe("abc");
    expect(await listed({ filter: { brand: { not: "OTHER" } } })).toBe("abc");
    expect(await listed({ maxPer: { brand: 1 } })).toMatch(/^[abc][de]$/);
  });

  test.each([
    [{ lte: "2024-03-14" }, "abc"],
    [{ lt: "2024-03-14" }, "a"],
    [{ gt: "2024-03-14" }, "d"],
    [{ gte: "2024-03-14T11:30:00+02:00", lte: 2024 }, "bc"],
    [{ gt: "2024-03" }, "d"],
    [{ gte: "March 14, 2024" }, "bcd"],
    ["2024-03-14", "bc"],
  ])("the dates that meet %j are those of %s", async (released, ids) => {
    expect(await listed({ filter: { released } })).toBe(ids);
  });

  test("a date that can be read two ways is refused", async () => {
    await expect(listed({ filter: { released: { gte: "03/04/2024" } } })).rejects.toThrow(/holds dates/);
  });

  test("filters follow every live change", async () => {
    const stock = { a: [1] };
    await engine.putItem({ item: "a", fields: { stock: 1 } });
    const change = fc.tuple(fc.constantFrom(..."abcdefg"), fc.array(fc.nat(9), { maxLength: 2 }), fc.nat(9));
    for (const [item, values, gte] of fc.sample(change, { seed: 1, numRuns: 30 })) {
      await engine.putItem({ item, fields: { title: "Ware", stock: values.length > 0 ? values : null } });
      stock[item] = values;
      const passing = Object.keys(stock).filter((id) => stock[id].some((value) => value >= gte));
      expect(await listed({ filter: { stock: { gte } } })).toBe(passing.sort().join(""));
    }
  });
});
