import { beforeAll, expect, test } from "vitest";
import { openShop } from "../support/shop.js";

let read;
beforeAll(async () => {
  // As in most shops, hardly anybody complains.
  const reviews = Array.from({ length: 600 }, (_, n) => ({
    user: `u${n % 150}`,
    item: `card-${Math.floor(n / 30)}`,
    ...(n % 49 === 0 ? { rating: 1, text: "The card was declined" } : { rating: 5, text: "The card was festive" }),
  }));
  const { engine } = await openShop({ reviews });
  read = (text) => engine.sentiment({ text });
});

test("a word that only the few low ratings hold reads as a complaint, and one that all hold as neutral", async () => {
  expect((await read("declined")).rating).toBeLessThan(2.5);
  expect((await read("festive")).rating).toBeGreaterThan(3.5);
  expect((await read("card")).rating).toBeCloseTo(3, 0);
});

test.each(["Worst purchase ever", "not good", "A waste of money"])(
  "%j reads low though nobody wrote it",
  async (text) => {
    expect((await read(text)).rating).toBeLessThan(2.5);
  },
);

test("unknown words read as the middle of the scale, and the answer says how many were known", async () => {
  expect(await read("xqzzy blorp")).toMatchObject({ rating: 3, coverage: 0 });
  expect(await read("")).toMatchObject({ rating: 3, coverage: 0 });
  expect((await read("The festive blorp")).coverage).toBe(0.5);
});
