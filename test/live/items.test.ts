import { utimesSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { rollback } from "../../indexer/publish/publish.js";
import { writeLines } from "../support/cli.js";
import { idsOf, plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

describe.each(storesUnderTest)("live items on the $name store", (store) => {
  const rows = plantedShop();
  let shop;
  let engine;
  beforeAll(async () => {
    shop = await openShop(rows, store);
    engine = shop.engine;
  });
  const listed = async (filter = undefined) => idsOf(await engine.recommend({ filter, limit: 100, explain: false }));

  test("filters see a change at once, and other fields stay", async () => {
    expect(await listed({ price: 99 })).toEqual([]);
    await engine.putItem({ item: "tea-5", fields: { price: 99, stock: 3, brand: null } });
    expect(await listed({ price: 99, stock: { gt: 0 } })).toEqual(["tea-5"]);
    const { title, attributes } = await engine.item({ item: "tea-5" });
    expect({ title, attributes }).toEqual({ title: "oolong tea model5", attributes: { category: "tea", price: 99 } });
  });

  test("a name in another case changes the catalogue's attribute, and markup is left out as in a catalogue", async () => {
    await engine.putItem({ item: "tea-4", fields: { PRICE: 77, description: "<p>Salt &amp; pepper</p>" } });
    expect(await listed({ price: 77 })).toEqual(["tea-4"]);
    expect((await engine.item({ item: "tea-4" })).description).toBe("Salt & pepper");
    await expect(listed({ PRICE: 77 })).rejects.toThrow('The catalogue spells it "price"');
    await expect(engine.putItem({ item: "tea-4", fields: { Hidden: true } })).rejects.toThrow('written "hidden"');
  });

  test("a new item is listed and found by its text", async () => {
    await engine.putItem({
      item: "a/b c",
      fields: { title: "Brass samovar", description: "Heats water with charcoal" },
    });
    expect(await listed()).toContain("a/b c");
    expect(idsOf(await engine.search({ query: "charcoal samovar" }))[0]).toBe("a/b c");
  });

  test("a hidden item is in no list", async () => {
    await engine.putItem({ item: "tea-6", fields: { hidden: true } });
    expect(await listed()).not.toContain("tea-6");
    expect(idsOf(await engine.search({ query: "jasmine tea model6", limit: 100 }))).not.toContain("tea-6");
    expect(idsOf(await engine.similar({ item: "tea-7", limit: 100 }))).not.toContain("tea-6");
  });

  const withItem = (id, fields) => rows.items.map((item) => (item.id === id ? { ...item, ...fields } : item));

  test("a change outlasts a fresh copy of the catalogue, and the summary counts it", async () => {
    const { overrides } = await shop.republish({ ...rows, items: writeLines(rows.items) });
    expect(await listed({ price: 99 })).toEqual(["tea-5"]);
    // Three fields of tea-5, two of tea-4, and tea-6's hidden.
    expect(overrides).toBe(6);
    expect(await listed()).not.toContain("tea-6");
    expect(await engine.item({ item: "a/b c" })).toMatchObject({ title: "Brass samovar", listed: true });
  });

  test("a catalogue wins in the field that it has changed, however old its file, and for good", async () => {
    const catalogue = writeLines(withItem("tea-5", { price: 50 }));
    utimesSync(catalogue, 1, 1);
    expect((await shop.republish({ ...rows, items: catalogue })).overrides).toBe(5);
    expect(await listed({ price: 50, stock: 3 })).toEqual(["tea-5"]);
    await shop.republish();
    expect(await listed({ price: 15, stock: 3 })).toEqual(["tea-5"]);
  });

  test("a change made during a reindex, or after a rollback, is compared with what the last reindex saw", async () => {
    const items = withItem("tea-9", { price: 60, brand: "Dune" });
    async function* reviews() {
      yield* rows.reviews;
      await engine.putItem({ item: "tea-9", fields: { price: 61 } });
    }
    await shop.republish({ reviews: reviews(), items });
    await rollback(shop.settings);
    await engine.refresh();
    await engine.putItem({ item: "tea-9", fields: { brand: "Elm" } });
    await shop.republish({ ...rows, items });
    expect(await listed({ price: 61, brand: "Elm" })).toEqual(["tea-9"]);
  });

  test("a stock feed does not bring back an item that the catalogue has dropped, but a title does", async () => {
    const dropped = { ...rows, items: rows.items.filter(({ id }) => id !== "bike-7") };
    await shop.republish(dropped);
    for (const item of ["bike-7", "never-reviewed"]) await engine.putItem({ item, fields: { stock: 0 } });
    expect(await listed({ stock: 0 })).toEqual([]);
    await shop.republish(dropped);
    expect(await listed({ stock: 0 })).toEqual([]);
    await engine.putItem({ item: "bike-7", fields: { title: "Back again" } });
    expect(await listed({ stock: 0 })).toEqual(["bike-7"]);
  });

  test("many items change in one call, or none if a row is bad", async () => {
    const items = ["bike-1", "bike-2"].map((id) => ({ id, stock: 40 }));
    await expect(engine.putItems({ items: [...items, { id: "bike-3", Title: "x" }] })).rejects.toThrow('"title"');
    expect(await listed({ stock: 40 })).toEqual([]);
    await engine.putItems({ items: [...items, { id: "bike-2", stock: 41 }] });
    expect([await listed({ stock: 40 }), await listed({ stock: 41 })]).toEqual([["bike-1"], ["bike-2"]]);
  });

  test("once a catalogue has held an added item, a catalogue can retire it", async () => {
    await shop.republish({ ...rows, items: [...rows.items, { id: "a/b c", title: "Samovar" }] });
    await shop.republish();
    expect(await listed()).not.toContain("a/b c");
  });

  test("a null for hidden shows the item, and leaves it to later catalogues", async () => {
    await engine.putItem({ item: "tea-6", fields: { hidden: null } });
    expect(await listed()).toContain("tea-6");
    await shop.republish({ ...rows, items: rows.items.map((item) => ({ ...item, hidden: item.id === "tea-6" })) });
    expect(await listed()).not.toContain("tea-6");
  });

  test("a deleted item leaves every answer, through a reindex and a rollback, until a PUT", async () => {
    const { user } = rows.reviews.find(({ item }) => item === "bike-8");
    const isGone = async () => {
      const answers = await Promise.all([
        engine.recommend({ user, includeSeen: true, limit: 100 }),
        engine.rerank({ user, items: [{ id: "bike-8" }, { id: "bike-9" }] }),
        engine.search({ query: "gravel bike model8", limit: 100 }),
        engine.similar({ item: "bike-9", limit: 100 }),
        engine.nearestReviews({ user, item: "bike-9", scope: "all", limit: 500 }),
        engine.history({ user }),
      ]);
      expect(JSON.stringify(answers)).not.toContain('"bike-8"');
      await expect(engine.item({ item: "bike-8" })).rejects.toMatchObject({ code: "not-found" });
    };
    await engine.deleteItem({ item: "bike-8" });
    await isGone();
    await shop.republish();
    await isGone();
    await rollback(shop.settings);
    await engine.refresh();
    await isGone();
    await engine.putItem({ item: "bike-8", fields: {} });
    expect(await engine.item({ item: "bike-8" })).toMatchObject({ title: "gravel bike model8", listed: true });
  });
});

test("a variant's SKU names its product in a review, but cannot change or delete it", async () => {
  const { reviews, items } = plantedShop({ fans: 3 });
  const { engine } = await openShop({ reviews, items: items.map((item) => ({ ...item, aliases: [`${item.id}-xl`] })) });
  await engine.addReviews({ reviews: [{ user: "ann", item: "tea-1-xl", rating: 5 }] });
  expect(idsOf(await engine.history({ user: "ann" }))).toEqual(["tea-1"]);
  await expect(engine.deleteItem({ item: "tea-1-xl" })).rejects.toThrow('a variant of "tea-1"');
  await expect(engine.putItem({ item: "tea-1-xl", fields: { stock: 0 } })).rejects.toThrow('a variant of "tea-1"');
});

test("a variant's SKU has the nearest reviews of its product, the live ones too", async () => {
  const { reviews, items } = plantedShop({ fans: 3 });
  const { engine } = await openShop({ reviews, items: items.map((item) => ({ ...item, aliases: [`${item.id}-xl`] })) });
  await engine.addReviews({ reviews: [{ id: "live", user: "ann", item: "tea-1", rating: 5, text: "A lovely brew" }] });
  for (const model of [undefined, "transrev"]) {
    const nearest = await engine.nearestReviews({ user: "bob", item: "tea-1-xl", model, limit: 100 });
    expect(nearest.reviews.map(({ id }) => id)).toContain("live");
    expect(nearest).toEqual(await engine.nearestReviews({ user: "bob", item: "tea-1", model, limit: 100 }));
  }
});
