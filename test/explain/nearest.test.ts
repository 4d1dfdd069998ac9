import { beforeAll, describe, expect, test } from "vitest";
import { plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const user = "tea-fan-0@example.com";

describe.each(storesUnderTest)("nearest reviews on the $name store", (store) => {
  const { reviews, items } = plantedShop();
  const extra = [
    ...Array.from({ length: 60 }, (_, n) => ({
      user: `echo-${n}`,
      item: "echo",
      rating: 5,
      title: "Five Stars",
      text: "",
    })),
    { user: "echo-a", item: "echo", rating: 5, title: "love it", text: "Keeps the tea warm for hours" },
    {
      user: "echo-b",
      item: "echo",
      rating: 1,
      title: "broke at once",
      text: "Mail jo@example.com or call 415-555-0134",
    },
    { user: "echo-c", item: "echo", rating: 5, title: " ", text: "" },
    { user: "echo-c", item: "silent", rating: 4 },
  ];
  let engine;
  beforeAll(async () => {
    ({ engine } = await openShop(
      { reviews: [...reviews, ...extra], items: [...items, { id: "echo" }, { id: "silent" }] },
      store,
    ));
  });

  test("scope=item gives all of that item's reviews, nearest first", async () => {
    const found = (await engine.nearestReviews({ user, item: "tea-7", limit: 100 })).reviews;
    const written = reviews.filter(({ item }) => item === "tea-7");
    expect(found.map(({ id }) => id).sort()).toEqual(written.map(({ id }) => id).sort());
    expect(found.map(({ distance }) => distance)).toEqual(found.map(({ distance }) => distance).sort((a, b) => a - b));
  });

  test("scope=all finds a bad review for a bad item and a good one for a good item", async () => {
    const nearest = async (item) => (await engine.nearestReviews({ user, item, scope: "all", limit: 1 })).reviews[0];
    expect((await nearest("tea-0")).rating).toBeLessThanOrEqual(3);
    expect((await nearest("tea-9")).rating).toBeGreaterThanOrEqual(4);
  });

  test("the paper's lookup with scope=all agrees with a scan of every item", async () => {
    const all = (await engine.nearestReviews({ user, item: "tea-7", scope: "all", model: "transrev", limit: 500 }))
      .reviews;
    expect(all).toHaveLength(reviews.length + 3);
    const ten = (await engine.nearestReviews({ user, item: "tea-7", scope: "all", model: "transrev" })).reviews;
    for (const [index, { distance }] of ten.entries()) expect(distance).toBeCloseTo(all[index].distance, 4);
  });

  test("no text comes twice, none is empty, and contact details and authors stay out", async () => {
    const answer = await engine.nearestReviews({ user, item: "echo" });
    expect(answer.reviews.map(({ title, text }) => text || title).sort()).toEqual([
      "Five Stars",
      "Keeps the tea warm for hours",
      "Mail [e-mail] or call [phone]",
    ]);
    expect(Object.keys(answer.reviews[0]).sort()).toEqual(["distance", "id", "item", "rating", "text", "title"]);
    expect((await engine.nearestReviews({ user, item: "silent" })).reviews).toEqual([]);
  });

  test("a reason agrees with the predicted rating and says something", async () => {
    const [{ rating, reason }] = (await engine.recommend({ user, allow: ["echo"] })).items;
    expect(rating).toBeGreaterThan(4);
    expect(reason.review.text).toBe("Keeps the tea warm for hours");
  });

  test("every call gives one pair the same rating", async () => {
    const [{ id: item, rating }] = (await engine.recommend({ user })).items;
    expect((await engine.nearestReviews({ user, item })).rating).toBe(rating);
    expect((await engine.predict({ pairs: [{ user, item }] })).predictions[0].rating).toBe(rating);
    expect((await engine.rerank({ user, items: [{ id: item }] })).items[0].rating).toBe(rating);
  });

  test("an unknown user or item gets a fallback, marked as one", async () => {
    const pairs = [
      { user: "__proto__", item: "tea-0" },
      { user, item: "constructor" },
      { user: "__proto__", item: "tea-9" },
    ];
    const { predictions } = await engine.predict({ pairs });
    expect(predictions.map(({ known }) => known)).toEqual([
      { user: false, item: true },
      { user: true, item: false },
      { user: false, item: true },
    ]);
    expect(predictions[0].rating).toBeLessThan(2.5);
    expect(predictions[2].rating).toBeGreaterThan(4);
  });

  test("after more live reviews than are searched, scope=all has the latest and the stored ones", async () => {
    const copies = (batch) =>
      Array.from({ length: 700 }, (_, n) => ({ id: `live-${batch}-${n}`, item: "echo", rating: 5, text: "Fine" }));
    for (const batch of [0, 1, 2]) await engine.addReviews({ reviews: copies(batch) });
    await engine.addReviews({ reviews: [{ id: "latest", item: "bike-2", rating: 4, text: "Rides well" }] });
    for (const model of ["content", "transrev"]) {
      const found = (await engine.nearestReviews({ user, item: "tea-7", scope: "all", model, limit: 500 })).reviews;
      expect(
        found.map(({ id }) => id),
        model,
      ).toContain("latest");
      expect(
        found.filter(({ text }) => text === "Fine"),
        model,
      ).toHaveLength(1);
      expect(found.filter(({ item }) => item === "tea-7").length, model).toBeGreaterThan(0);
    }
  });
});
