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
    [{ or: Array(200).fill({ price: 1 }) }, /filterConditions limit/],
  ])("a filter that cannot be meant is refused by name (%#)", async (filter, message) => {
    await expect(engine.recommend({ filter })).rejects.toMatchObject({
      code: "invalid",
      message: expect.stringMatching(message),
    });
  });
});
