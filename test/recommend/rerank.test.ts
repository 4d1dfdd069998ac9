import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import type { Engine } from "../../plugin/engine.js";
import { idsOf, plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const history = ["tea-6", "tea-7"];
const hits = (...ids) => ids.map((id) => ({ id }));

describe.each(storesUnderTest)("reranking on the $name store", (store) => {
  let engine: Engine;
  beforeAll(async () => {
    ({ engine } = await openShop(plantedShop(), store));
    await engine.putItem({ item: "bike-13", fields: { hidden: true } });
    await engine.putItem({ item: "kettle", fields: { title: "Kettle" } });
    await engine.deleteItem({ item: "bike-14" });
  });

  it("lifts the hits that suit the user, and says why", async () => {
    const answer = await engine.rerank({ history, items: hits("bike-8", "bike-9", "tea-9"), weight: 0.2 });
    expect(answer.basis).toBe("history");
    expect(answer.items[0]).toMatchObject({ id: "tea-9", reason: { review: { item: "tea-9" } } });
    expect(history).toEqual(expect.arrayContaining(idsOf(answer.items[0].reason)));
  });

  it("overturns a small lead in the caller's scores but not a large one", async () => {
    const first = async (score) => {
      const items = [
        { id: "bike-8", score: 100 },
        { id: "tea-9", score },
        { id: "bike-9", score: 1 },
      ];
      return (await engine.rerank({ history, items, weight: 0.7 })).items[0].id;
    };
    expect([await first(99), await first(2)]).toEqual(["tea-9", "bike-8"]);
  });

  it.each([3.1, 7, 12.4, 100])(
    "goes by taste between two hits at equal weights, the first scored %d",
    async (score) => {
      const items = [
        { id: "bike-8", score },
        { id: "tea-9", score: 2.9 },
      ];
      expect(idsOf(await engine.rerank({ history, items, weight: 0.5 }))).toEqual(["tea-9", "bike-8"]);
    },
  );

  it.each([
    [10, 9.5, "tea-9"],
    [10, 8.5, "bike-8"],
    [0.01, 0.0095, "tea-9"],
    [-10, -10.5, "tea-9"],
    [-10, -12, "bike-8"],
    [0, 0, "tea-9"],
  ])("by default, lifts a hit only if it is about as relevant: %d against %d", async (better, worse, first) => {
    const items = [
      { id: "bike-8", score: better },
      { id: "tea-9", score: worse },
    ];
    expect(idsOf(await engine.rerank({ history, items }))[0]).toBe(first);
  });

  it("by default, moves hits without scores a little, and never the first", async () => {
    const items = hits("bike-5", "bike-6", "bike-7", "bike-8", "tea-9");
    expect(idsOf(await engine.rerank({ history, items })).indexOf("tea-9")).toBe(3);
    expect(idsOf(await engine.rerank({ history, items: hits("bike-8", "tea-9") }))[0]).toBe("bike-8");
  });

  it.each([{}, { user: "stranger" }, { history: ["unknown"] }])("keeps the order for %j", async (who) => {
    const items = ["tea-0", "bike-1", "tea-9", "tea-3", "bike-9"].map((id) => ({ id, score: 5 }));
    expect(idsOf(await engine.rerank({ ...who, items }))).toEqual(idsOf({ items }));
  });

  it("by default, serves planted tastes among hits of like scores", async () => {
    const items = [5, 6, 7, 8, 9]
      .flatMap((n) => [`bike-${n}`, `tea-${n}`])
      .map((id, at) => ({ id, score: 10 - at / 20 }));
    let suited = 0;
    for (const department of ["tea", "bike"]) {
      for (let fan = 0; fan < 10; fan++) {
        const answer = await engine.rerank({ user: `${department}-fan-${fan}@example.com`, items, explain: false });
        suited += idsOf(answer)
          .slice(0, 2)
          .filter((id) => id.startsWith(department)).length;
      }
    }
    // The caller's order gives half.
    expect(suited / 40).toBeGreaterThan(0.8);
  });

  it("puts a predicted dislike last when the caller's scores do not count", async () => {
    const answer = await engine.rerank({ history, items: hits("tea-0", "bike-8", "unknown", "tea-9"), weight: 0 });
    expect(idsOf(answer).at(-1)).toBe("tea-0");
  });

  it("leaves out a deleted item", async () => {
    expect(idsOf(await engine.rerank({ history, items: hits("bike-14", "tea-9") }))).toEqual(["tea-9"]);
  });

  it("is popular for an unknown user", async () => {
    expect((await engine.rerank({ user: "stranger", items: hits("tea-9", "tea-8") })).basis).toBe("popular");
  });

  it("keeps every hit, hidden, new, unknown and repeated ones too, and at weight 1 their order", async () => {
    const id = fc.constantFrom("tea-0", "tea-6", "tea-9", "bike-9", "bike-13", "kettle", "unknown", "__proto__");
    const hit = fc.record({ id, score: fc.double({ noNaN: true, noDefaultInfinity: true }) });
    const property = fc.asyncProperty(
      fc.array(hit),
      fc.boolean(),
      fc.constantFrom(0, 0.5, 1, undefined),
      async (drawn, scored, weight) => {
        const items = scored ? drawn.toSorted((a, b) => b.score - a.score) : hits(...idsOf({ items: drawn }));
        const answer = await engine.rerank({ history, items, weight });
        const scores = answer.items.map(({ score }) => score);
        expect(idsOf(answer).sort()).toEqual(idsOf({ items }).sort());
        expect(scores.every((score, index) => Number.isFinite(score) && !(score > scores[index - 1]))).toBe(true);
        if (weight === 1) expect(idsOf(answer)).toEqual(idsOf({ items }));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 60) });
  });
});
