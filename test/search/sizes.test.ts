import { expect, test } from "vitest";
import { HEAD } from "../../indexer/train/search/terms.js";
import { idsOf } from "../support/planted.js";
import { openShop } from "../support/shop.js";

test("a word that thousands of items share fills a narrow filter and every page", async () => {
  const count = HEAD + 400;
  const items = Array.from({ length: count }, (_, n) => ({
    id: `${n}`,
    description: n < HEAD ? "widget widget" : "widget with much else beside it",
    price: n,
  }));
  const { engine } = await openShop({ items, documents: [{ domain: "review", items: ["0"], text: "fine" }] });
  const narrow = await engine.search({ query: "widget", filter: { price: { gte: count - 10 } } });
  expect(narrow.items.map(({ reason }) => reason.words)).toEqual(new Array(10).fill(["widget"]));
  const ids = [];
  for (let offset = 0; offset < count; offset += 500) {
    ids.push(...idsOf(await engine.search({ query: "widget", offset, limit: 500, explain: false })));
  }
  expect(ids.map(Number).sort((a, b) => a - b)).toEqual([...items.keys()]);
  expect((await engine.search({ query: "widget" })).total).toBe(count);
  await engine.putItem({ item: `${count - 1}`, fields: { description: "gadget" } });
  expect((await engine.search({ query: "widget" })).total).toBe(count - 1);
});

test("one document about one item can be searched, in its domain too", async () => {
  const { engine } = await openShop({ documents: [{ domain: "faq", items: ["a"], text: "waterproof" }] });
  for (const domain of [undefined, "faq"])
    expect(idsOf(await engine.search({ query: "waterproof", domain }))).toEqual(["a"]);
  expect((await engine.similar({ item: "a" })).items).toEqual([]);
});

test("ratings without text give empty lists that say so", async () => {
  const { engine } = await openShop({ reviews: [1, 2, 3].map((n) => ({ user: "u", item: `i${n}`, rating: n })) });
  expect(await engine.search({ query: "anything" })).toMatchObject({ items: [], note: expect.any(String) });
  expect(idsOf(await engine.search({ query: "i2" }))).toEqual(["i2"]);
  expect(await engine.domains({})).toMatchObject({ domains: [], agreement: [], retrieval: [] });
  expect(engine.manifest.notes.join()).toMatch(/no text, so search/);
});

test("requests without words and forty domains are a complete input", async () => {
  const documents = Array.from({ length: 120 }, (_, n) => ({
    domain: n < 40 ? `source ${n}` : "request",
    items: [`${n % 40}`, `${(n + 1) % 40}`],
    text: n < 40 ? `topic${n}` : "???",
  }));
  const { engine } = await openShop({ documents });
  expect((await engine.domains({})).domains).toHaveLength(41);
  const { items } = await engine.search({ query: "topic38" });
  expect(items.map(({ id, reason }) => [id, reason.domain]).sort()).toEqual([
    ["38", "source 38"],
    ["39", "source 38"],
  ]);
});

test("a quotation from a very long sentence is short, has the word and is marked as cut", async () => {
  const text = `${"on and ".repeat(500)}the gasket leaks ${"on and ".repeat(500)}`;
  const { engine } = await openShop({ documents: [{ domain: "description", items: ["a"], text }] });
  const { quote } = (await engine.search({ query: "gaskets" })).items[0].reason;
  expect(quote).toMatch(/gasket.*…$/);
  expect(quote.length).toBeLessThanOrEqual(280);
});
