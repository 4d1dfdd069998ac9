import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import type { Engine } from "../../plugin/engine.js";
import { idsOf, OPENING, plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const LISTS = {
  recommend: { history: ["tea-6"] },
  together: { item: "tea-6" },
  trending: {},
  similar: { item: "tea-6" },
  search: { query: "tea" },
};
const events = Array.from({ length: 60 }, (_, order) =>
  [6, order % 15, (order * 7 + 3) % 14].map((n) => ({ order: `o${order}`, item: `tea-${n}`, time: OPENING + order })),
).flat();

describe.each(storesUnderTest)("merchandising on the $name store", (store) => {
  let engine: Engine;
  beforeAll(async () => {
    ({ engine } = await openShop({ ...plantedShop(), events }, store));
    await engine.putItems({
      items: [
        { id: "bike-13", hidden: true },
        { id: "kettle", title: "Kettle", price: 5 },
      ],
    });
    await engine.deleteItem({ item: "bike-14" });
  });

  describe.each(Object.keys(LISTS))("%s", (name) => {
    const answer = (call = {}) => engine[name]({ ...LISTS[name], limit: 40, ...call });
    const list = async (call = {}) => idsOf(await answer(call));
    const only = (id) => ({ price: 10 + Number(id.split("-")[1]), category: id.split("-")[0] });

    it("divides a rank by the weight", async () => {
      const plain = await list();
      const moved = async (rank, ...weights) => {
        const boost = weights.map((weight) => ({ filter: only(plain[rank - 1]), weight }));
        return (await list({ boost })).indexOf(plain[rank - 1]) + 1;
      };
      expect([await moved(8, 2), await moved(8, 2, 2), await moved(8, 1), await moved(2, 0.25)]).toEqual([4, 2, 8, 8]);
      expect(await moved(1, 0)).toBe(plain.length);
    });

    it("pins items, also new ones and those that the list lacks, and keeps the others' order", async () => {
      const plain = await list();
      const pin = [
        { id: "kettle", position: 3 },
        { id: plain[5], position: 1 },
        { id: "bike-2", position: 3 },
        { id: plain[1], position: 500 },
      ];
      const rest = plain.filter((id) => !pin.some((each) => each.id === id));
      expect(await list({ pin })).toEqual([plain[5], rest[0], "kettle", "bike-2", ...rest.slice(1), plain[1]]);
    });

    it("pins nothing that the rules keep out", async () => {
      const rules = { filter: { price: { gt: 11 } }, exclude: ["tea-9"] };
      const ids = [
        "bike-13",
        "bike-14",
        "unknown",
        "bike-0",
        "tea-9",
        ...(name in { trending: 1, search: 1 } ? [] : ["tea-6"]),
      ];
      expect(await list({ ...rules, pin: ids.map((id) => ({ id, position: 1 })) })).toEqual(await list(rules));
    });

    it("has stable pages, with falling scores", async () => {
      const pin = fc.record({
        id: fc.constantFrom("tea-1", "tea-9", "bike-3"),
        position: fc.integer({ min: 1, max: 20 }),
      });
      const filter = fc.constantFrom({ brand: "Acme" }, { price: { gt: 18 } }, { tags: "new" });
      const boost = fc.record({ filter, weight: fc.constantFrom(0, 0.3, 2, 1e308) });
      const maxPer = fc.constantFrom(...(name === "search" ? [{}, { sort: "price" }] : [{}, { maxPer: { brand: 3 } }]));
      const rules = fc.record({ pin: fc.array(pin, { maxLength: 3 }), boost: fc.array(boost, { maxLength: 3 }) });
      const property = fc.asyncProperty(rules, maxPer, fc.integer({ min: 4, max: 9 }), async (drawn, more, limit) => {
        const call = { ...drawn, ...more };
        const whole = await answer(call);
        expect(new Set(idsOf(whole)).size).toBe(whole.items.length);
        if (!call.sort) expect(whole.items.some(({ score }, at) => score > whole.items[at - 1]?.score)).toBe(false);
        expect(await list({ ...call, limit })).toEqual(idsOf(whole).slice(0, limit));
        for (let offset = limit; name !== "similar" && offset < whole.items.length; offset += limit)
          expect(await list({ ...call, limit, offset })).toEqual(idsOf(whole).slice(offset, offset + limit));
      });
      await fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 12) });
    });
  });

  it("says that an item is pinned, and counts it among a search's matches", async () => {
    const pin = [{ id: "bike-2", position: 1 }];
    expect((await engine.trending({ pin })).items[0].reason.kind).toBe("pinned");
    const { items, total, facets } = await engine.search({ query: "tea", pin, facets: ["category"] });
    expect(items[0].reason).toMatchObject({ domain: "pinned", words: [] });
    expect(items[0].reason.nearInMeaning).toBeUndefined();
    expect(total).toBe(16);
    expect(facets.category.values).toContainEqual({ value: "bike", count: 1 });
  });

  it("leaves a sorted search to its sort, but for pins", async () => {
    const call = { query: "tea", sort: "price", limit: 3, pin: [{ id: "tea-9", position: 2 }] };
    const boost = [{ filter: { price: 20 }, weight: 100 }];
    expect(idsOf(await engine.search({ ...call, boost }))).toEqual(["tea-0", "tea-9", "tea-1"]);
  });

  it("counts a pin towards maxPer", async () => {
    const { items } = await engine.trending({ maxPer: { category: 1 }, pin: [{ id: "tea-2", position: 1 }] });
    expect(idsOf({ items }).filter((id) => id.startsWith("tea"))).toEqual(["tea-2"]);
  });

  it.each([
    [{ pin: [{ id: "tea-1", position: 0 }] }, /pin\[0\]\.position/],
    [{ boost: [{ filter: { brand: "Acme" }, weight: -1 }] }, /boost\[0\]\.weight/],
    [{ boost: [{ filter: { colour: "red" }, weight: 2 }] }, /colour/],
  ])("refuses %j", async (call, message) => {
    await expect(engine.trending(call)).rejects.toThrow(message);
  });
});
