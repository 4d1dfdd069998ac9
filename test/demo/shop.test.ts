import { describe, expect, test } from "vitest";
import { generateShop } from "../../cli/demo/shop.js";

const words = (text) => text.toLowerCase().match(/[a-z]+/g);
const meanRating = (rows) => rows.reduce((sum, row) => sum + row.rating, 0) / rows.length;

describe("the synthetic shop", () => {
  const shop = generateShop({ seed: 1, reviews: 30_000 });
  const [items, reviews, documents] = [[...shop.items], [...shop.reviews], [...shop.documents]];

  test("is the same at every reading, and another for another seed", () => {
    const small = generateShop({ seed: 1, reviews: 200 });
    expect([...small.reviews]).toEqual([...small.reviews]);
    expect([...small.items]).toEqual([...generateShop({ seed: 1, reviews: 200 }).items]);
    expect([...small.reviews]).not.toEqual([...generateShop({ seed: 2, reviews: 200 }).reviews]);
  });

  test.each([1, 10, 601])("has exactly %i reviews when asked to", (count) => {
    expect([...generateShop({ seed: 3, reviews: count }).reviews]).toHaveLength(count);
  });

  test.each([0, 1.5, Number.NaN])("refuses %d reviews", (count) => {
    expect(() => generateShop({ seed: 1, reviews: count })).toThrow(/whole number of reviews/);
  });

  test("refers only to its own items, and nobody reviews one twice", () => {
    const ids = new Set(items.map((item) => item.id));
    expect(reviews.filter((review) => !ids.has(review.item))).toEqual([]);
    expect(documents.filter((document) => !ids.has(document.items[0]))).toEqual([]);
    expect(new Set(reviews.map((review) => `${review.user} ${review.item}`)).size).toBe(reviews.length);
    expect(new Set(items.map((item) => item.title)).size).toBe(items.length);
  });

  test("sells a tenth of its products far more than the rest", () => {
    const sales = new Map();
    for (const { item } of reviews) sales.set(item, (sales.get(item) ?? 0) + 1);
    const best = [...sales.values()].sort((a, b) => b - a).slice(0, items.length / 10);
    expect(best.reduce((sum, count) => sum + count) / reviews.length).toBeGreaterThan(0.3);
  });

  test("has titles that fit their ratings, negations included", () => {
    const titled = (pattern) => meanRating(reviews.filter((review) => pattern.test(review.title)));
    expect(titled(/not good/i)).toBeLessThan(2.1);
    expect(titled(/not bad/i)).toBe(4);
    expect(titled(/superb/i)).toBe(5);
  });

  test("has many distinct titles and a long tail of words", () => {
    expect(new Set(reviews.map((review) => review.title)).size).toBeGreaterThan(reviews.length / 2);
    expect(new Set(reviews.flatMap((review) => words(review.text))).size).toBeGreaterThan(5_000);
  });

  test("writes bodies of the length asked for", () => {
    const long = [...generateShop({ seed: 1, reviews: 2_000, bodyBytes: 500 }).reviews];
    expect(long.reduce((sum, review) => sum + review.text.length, 0) / long.length / 500).toBeCloseTo(1, 1);
  });
});

describe("the synthetic shop's events", () => {
  const shop = generateShop({ seed: 1, reviews: 3_000 });
  const [reviews, events] = [[...shop.reviews], [...shop.events]];
  const bought = events.filter(({ type }) => type === "purchase");

  test("are the same at every reading, and about as many as promised", () => {
    expect([...shop.events]).toEqual(events);
    expect(events.length / reviews.length).toBeGreaterThan(7);
    expect(events.length / reviews.length).toBeLessThan(10);
  });

  test("hold an earlier purchase for every review, and mostly customers who write none", () => {
    const times = new Map(bought.map(({ user, item, time }) => [`${user} ${item}`, time]));
    expect(reviews.filter(({ user, item, time }) => !(times.get(`${user} ${item}`) < time))).toEqual([]);
    const count = (rows) => new Set(rows.map(({ user }) => user)).size;
    expect(count(reviews) / count(events)).toBeLessThan(0.25);
  });
});
