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
      expect(idsOf(await engine.rerank({ history, items }))).toEqual(["tea-9", "bike-8"]);
    },
  );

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
      fc.constantFrom(0, 0.5, 1),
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
