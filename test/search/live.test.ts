import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { idsOf, plantedShop } from "../support/planted.js";
import { openEngine, openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

describe.each(storesUnderTest)("search with users and live writes on $name", (store) => {
  let engine;
  const find = (query, more = {}) => engine.search({ query, ...more });

  const review = {
    id: "odd",
    user: "ann",
    item: "tea-7",
    rating: 5,
    text: "A great gift for Zebedee that smells of oolong.",
  };

  beforeAll(async () => {
    const { reviews, items } = plantedShop();
    ({ engine } = await openShop({ reviews: [...reviews, review], items }, store));
  });

  test("a vague query leans to the user's department, and a clear one does not", async () => {
    for (const department of ["tea", "bike"]) {
      const ids = idsOf(await find("product", { user: `${department}-fan-1@example.com`, limit: 5 }));
      expect(ids.filter((id) => id.startsWith(department))).toHaveLength(5);
    }
    expect(idsOf(await find("saddle", { user: "tea-fan-1@example.com", limit: 1 }))[0]).toMatch(/^bike/);
    expect((await find("product", { user: "stranger" })).items).toEqual((await find("product")).items);
  });

  test("a deleted review is not quoted, and its rare words find nothing", async () => {
    expect((await find("zebedee")).items[0]).toMatchObject({
      id: "tea-7",
      reason: { quote: review.text, quoteSource: { field: "review", rating: 5, offsets: [[17, 24]] } },
    });
    await engine.deleteReview({ id: "odd" });
    expect(JSON.stringify((await find("zebedee smells oolong", { limit: 100 })).items)).not.toMatch(/zebedee|smells/i);
    expect((await find("zebedee")).items).toEqual([]);
  });

  test("a new item is found at once, by its title first, and has neighbours", async () => {
    await engine.putItem({ item: "new", fields: { title: "Jasmine", description: "A samovar for steeping tea." } });
    expect((await find("jasmine")).items[0].id).toBe("new");
    expect((await find("samovars")).items).toMatchObject([
      { id: "new", reason: { quote: "A samovar for steeping tea." } },
    ]);
    expect(idsOf(await engine.similar({ item: "new", limit: 5 })).join()).not.toContain("bike");
    expect((await engine.similar({ item: "new", domain: "review" })).note).toMatch(/no text in this domain/);
  });

  test("a rewritten item loses its old words and keeps its reviews", async () => {
    await engine.putItem({ item: "bike-9", fields: { title: "Unicycle" } });
    expect(idsOf(await find("unicycle"))).toEqual(["bike-9"]);
    expect(idsOf(await find("model9", { limit: 100 }))).not.toContain("bike-9");
    expect(idsOf(await find("described", { limit: 100 }))).toContain("bike-9");
  });

  test("a hidden item is not found, even by its title", async () => {
    await engine.putItem({ item: "tea-3", fields: { hidden: true } });
    expect(idsOf(await find("steeping tea model3", { limit: 100 }))).not.toContain("tea-3");
  });
});

test("after any run of new titles, search finds what the titles say, as a fresh engine does", async () => {
  const words = ["walnut", "copper", "velvet", "bamboo", "granite", "linen"];
  const titles = new Map(["a", "b", "c"].map((id, at) => [id, words.slice(at, at + 2)]));
  const { engine, settings } = await openShop({
    items: [...titles].map(([id, own]) => ({ id, title: own.join(" ") })),
  });
  const puts = fc.tuple(fc.constantFrom(..."abcde"), fc.shuffledSubarray(words, { minLength: 1, maxLength: 2 }));
  for (const [item, own] of fc.sample(puts, { seed: 1, numRuns: 25 })) {
    await engine.putItem({ item, fields: { title: own.join(" ") } });
    titles.set(item, own);
    for (const word of words) {
      const having = [...titles.keys()].filter((id) => titles.get(id).includes(word));
      const misspelt = await engine.search({ query: word.slice(0, 2) + word.slice(3) });
      expect(idsOf(misspelt).sort()).toEqual(having.sort());
      expect(misspelt).toMatchObject({ total: having.length, understood: { words: having.length > 0 ? [word] : [] } });
    }
  }
  const fresh = await openEngine(settings);
  for (const query of [...words, words.join(" ")])
    expect(await engine.search({ query })).toEqual(await fresh.search({ query }));
});

test("a review that was deleted while its item was stays unfound when the item is back", async () => {
  const { reviews, items } = plantedShop({ fans: 3 });
  const odd = { id: "odd", user: "ann", item: "tea-7", rating: 5, text: "A great gift for Zebedee." };
  const { engine } = await openShop({ reviews: [...reviews, odd], items });
  const found = async () => idsOf(await engine.search({ query: "zebedee" }));
  expect(await found()).toEqual(["tea-7"]);
  await engine.deleteItem({ item: "tea-7" });
  await engine.deleteReview({ id: "odd" });
  expect(await found()).toEqual([]);
  await engine.putItem({ item: "tea-7", fields: {} });
  expect(await found()).toEqual([]);
});

test("the text of requests and of other domains is not in the store", async () => {
  const documents = ["request", "ticket", "description"].map((domain) => ({
    domain,
    items: ["a"],
    text: `whisper of the ${domain}`,
  }));
  const { dataDir } = (await openShop({ documents })).settings;
  const files = readdirSync(dataDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join();
  expect(stored.match(/whisper of the [a-z]{6}/g)).toEqual(["whisper of the descri"]);
});
