import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { idsOf } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";
import { aislesOf, PER_AISLE, pantry } from "./pantry.js";

const EXTRAS = {
  items: [
    { id: "salad", title: "Salad", description: "A wooden bowl." },
    { id: "c", title: "C Primer" },
    { id: "cpp", title: "C++ Primer" },
    { id: "dots", title: "…!" },
    { id: "creme", title: "Crème Brûlée Torch", brand: "Flambeau", supplier: "Hushco", url: "https://x.test/linkword" },
    { id: "lonely", description: "Dried bark and ground seed from Zanzibar. Keep it dry." },
    { id: "tea", title: "茉莉花茶", description: "质量很好的茶叶" },
  ],
  documents: [
    {
      domain: "description",
      items: ["creme"],
      text: "It came late. For a scorching tip call +1 415 555 0134 or me@example.com. Bye.",
    },
    { domain: "__proto__", items: ["creme", "salad"], text: "An internal memo on gadgets." },
    { domain: "review", items: ["outside"], text: "A salad that no catalogue has." },
  ],
};

describe.each(storesUnderTest)("search on $name", (store) => {
  let engine;
  let result;
  const find = (query, more = {}) => engine.search({ query, ...more });
  const first = async (query, more = {}) => (await find(query, more)).items[0];

  beforeAll(async () => {
    const { items, documents } = pantry();
    const rows = { items: [...items, ...EXTRAS.items], documents: [...documents, ...EXTRAS.documents] };
    ({ engine, result } = await openShop(rows, store));
  });

  test.each([
    ["markgreens3", "review", "greens-3", ["markgreens3"]],
    ["nicksweets7", "request", "sweets-7", []],
    ["zanzibar", "description", "lonely", ["zanzibar"]],
    ["flambeau", "attributes", "creme", ["flambeau"]],
    ["torch", "title", "creme", ["torch"]],
  ])("%s is found in %s, and the reason says so", async (word, domain, id, words) => {
    expect(await first(`xyzzy ${word}`)).toMatchObject({ id, reason: { domain, words } });
  });

  test("words of different domains lead to the same aisle", async () => {
    for (const query of ["fiery curry", "a marinade with a kick"])
      expect(aislesOf(await find(query))).toEqual(["spices"]);
  });

  test("inflections, missing accents and unspaced scripts match", async () => {
    expect((await first("BRULEE torches")).id).toBe("creme");
    expect((await first("茶叶")).id).toBe("tea");
  });

  test.each([
    ["salad", "salad"],
    ["c++ primer", "cpp"],
    ["C Primer", "c"],
    ["…!", "dots"],
    ["Pantry no17", "sweets-5"],
  ])("the exact title %s comes first", async (query, id) => {
    expect((await first(query)).id).toBe(id);
  });

  test("private attributes and links are not searched, and an empty list says why", async () => {
    for (const query of ["hushco", "linkword", "constructor"]) {
      expect(await find(query)).toMatchObject({ items: [], note: "No word of the query is known." });
    }
    expect((await find("salad", { filter: { price: { gt: 99 } } })).note).toMatch(/passes the rules/);
    expect((await find("chlorophyll", { domain: "review" })).note).toMatch(/in this domain/);
  });

  test("a quotation is the sentence with the word, masked", async () => {
    expect((await first("scorching")).reason.quote).toBe("For a scorching tip call [phone] or [e-mail].");
  });

  test("no request and no document of another domain is quoted", async () => {
    for (const domain of [undefined, "request", "__proto__"]) {
      const { items } = await find("rabbit treat memo", { domain, limit: 100 });
      expect(items.length).toBeGreaterThan(0);
      expect(items.map(({ reason }) => reason.quote).join()).not.toMatch(/confidential|nick|rabbit|memo/);
    }
  });

  test("without explain there are the same hits and no reasons", async () => {
    const { items } = await find("salad leaf");
    expect((await find("salad leaf", { explain: false })).items).toEqual(items.map(({ reason, ...item }) => item));
  });

  test("a domain ranks its own items alone, by cosine", async () => {
    const { items } = await find("healthy lunch", { domain: "request", limit: 500 });
    expect(items).toHaveLength(3 * PER_AISLE);
    expect(aislesOf({ items: items.slice(0, 8) })).toEqual(["greens"]);
    expect(items.every(({ score, reason }) => Math.abs(score) < 1.001 && reason.domain === "request")).toBe(true);
  });

  test("an unknown domain is refused with the known ones", async () => {
    await expect(find("salad", { domain: "blog" })).rejects.toMatchObject({
      code: "invalid",
      message: expect.stringContaining('"description", "review", "request", "__proto__"'),
    });
  });

  test("filters hold, and items outside the catalogue are never listed", async () => {
    const rules = { filter: { category: "greens", price: { lt: 4 } }, exclude: ["greens-0"] };
    expect(idsOf(await find("the salad", rules)).sort()).toEqual(["greens-1", "greens-2", "greens-3"]);
    expect(idsOf(await find("salad catalogue", { limit: 500 }))).not.toContain("outside");
  });

  test("weights are learned from the requests, and measured beside BM25", async () => {
    const { quality, settings } = engine.manifest;
    expect(settings.search.examples).toMatchObject({ short: 0, long: 3 * PER_AISLE * 4 });
    expect(quality).toMatchObject([{ task: "search", baseline: "BM25" }]);
    expect(quality[0].value).toBeGreaterThan(0.9);
    expect(JSON.stringify(result)).not.toContain("confidential");
  });

  test("any query gets falling, finite scores, and pages that join up", async () => {
    const word = fc.oneof(
      fc.constantFrom("salad", "the", "bark", "treat", "pantry", "no3"),
      fc.string({ unit: "binary" }),
    );
    const domain = fc.constantFrom(undefined, "review");
    await fc.assert(
      fc.asyncProperty(fc.array(word), domain, fc.integer({ min: 1, max: 30 }), async (words, domain, cut) => {
        const ask = async (offset, limit) => (await find(words.join(" "), { domain, offset, limit })).items;
        const all = await ask(0, 40);
        const scores = all.map(({ score }) => score);
        expect(scores.filter(Number.isFinite)).toEqual(scores.toSorted((a, b) => b - a));
        expect(new Set(all.map(({ id }) => id)).size).toBe(all.length);
        expect([...(await ask(0, cut)), ...(await ask(cut, 40 - cut))]).toEqual(all);
      }),
      { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 30) },
    );
  });
});
