import { beforeAll, describe, expect, test } from "vitest";
import { aislesOf, pantry } from "../search/pantry.js";
import { idsOf } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

describe.each(storesUnderTest)("domains on $name", (store) => {
  let engine;

  beforeAll(async () => {
    const { items, documents } = pantry();
    // Bundles cut across the aisles and share no word, so only their items can tie them together.
    const bundles = Array.from({ length: 12 }, (_, n) => ({
      domain: "bundle",
      items: ["greens", "sweets", "spices"].map((aisle) => `${aisle}-${n}`),
      text: "set",
    }));
    const lonely = { id: "lonely", description: "cocoa butter with vanilla" };
    ({ engine } = await openShop({ items: [...items, lonely], documents: [...documents, ...bundles] }, store));
  });

  test.each([undefined, "review", "request"])("similar items in %s are others of the aisle", async (domain) => {
    const answer = await engine.similar({ item: "spices-2", domain, limit: 4 });
    expect(answer.items).toHaveLength(4);
    expect(aislesOf(answer)).toEqual(["spices"]);
    expect(idsOf(answer)).not.toContain("spices-2");
  });

  test("items that share documents are similar without a word to tell", async () => {
    const answer = await engine.similar({ item: "spices-2", domain: "bundle", limit: 2 });
    expect(idsOf(answer).sort()).toEqual(["greens-2", "sweets-2"]);
  });

  test("similar items obey the rules and still fill the list", async () => {
    const answer = await engine.similar({ item: "spices-2", filter: { category: "greens" } });
    expect([aislesOf(answer), answer.items.length]).toEqual([["greens"], 10]);
  });

  test("an item with only a description has neighbours, but is absent from other domains", async () => {
    expect(aislesOf(await engine.similar({ item: "lonely", limit: 5 }))).toEqual(["sweets"]);
    expect(await engine.similar({ item: "lonely", domain: "review" })).toMatchObject({
      items: [],
      note: expect.any(String),
    });
    expect(idsOf(await engine.similar({ item: "sweets-1", domain: "review", limit: 500 }))).not.toContain("lonely");
  });

  test("an unknown item or domain is refused", async () => {
    await expect(engine.similar({ item: "nothing" })).rejects.toMatchObject({ code: "not-found" });
    await expect(engine.similar({ item: "lonely", domain: "blog" })).rejects.toMatchObject({ code: "invalid" });
  });

  test("the agreement table is the overlap of what similar gives", async () => {
    const { domains, agreement } = await engine.domains({});
    expect(domains).toContainEqual({ name: "bundle", documents: 12, items: 36 });
    expect(agreement).toHaveLength(6);
    const ids = pantry().items.map(({ id }) => id);
    const nearest = (domain) => Promise.all(ids.map(async (item) => idsOf(await engine.similar({ item, domain }))));
    const [a, b] = [await nearest("review"), await nearest("request")];
    const mean = (left, right, same) => {
      const pairs = left.flatMap((x, i) =>
        right.filter((_, j) => (i === j) === same).map((y) => x.filter((id) => y.includes(id))),
      );
      return pairs.flat().length / pairs.length;
    };
    const row = agreement.find((pair) => pair.a === "review" && pair.b === "request");
    expect(row.items).toBe(36);
    expect(row.same).toBeCloseTo(mean(a, b, true), 0);
    expect(row.different).toBeCloseTo(mean(a, b, false), 1);
    expect(row.differentWithinA).toBeCloseTo(mean(a, a, false), 1);
    expect(row.same).toBeGreaterThan(2 * row.different);
  });

  test("held-out requests are answered by their own domain, and not by those with other words", async () => {
    const ndcg = new Map((await engine.domains({})).retrieval.map(({ method, ndcg }) => [method, ndcg]));
    expect([...ndcg.keys()]).toEqual(["fusion", "BM25", "description", "review", "request", "bundle"]);
    expect(ndcg.get("request")).toBeGreaterThan(0.8);
    expect(ndcg.get("review")).toBeLessThan(0.3);
  });
});
