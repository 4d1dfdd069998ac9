import { expect, test } from "vitest";
import { plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { train } from "./trained.js";

test("orders and unrated reviews change no predicted rating, and show in a history without one", async () => {
  const { reviews, items } = plantedShop();
  const user = "tea-fan-0@example.com";
  const pairs = [user, "buyer", "reader"].flatMap((id) => items.map((item) => ({ user: id, item: item.id })));
  const ratingsIn = async ({ engine }) => (await engine.predict({ pairs })).predictions.map(({ rating }) => rating);
  const plain = await openShop({ reviews, items });
  const mixed = await openShop({
    items,
    reviews: [{ user: "reader", item: "tea-3", text: "terrible terrible teapot" }, ...reviews],
    events: [
      { user: "buyer", item: "unlisted", type: "purchase" },
      { user, item: "bike-2", type: "cart", time: "2025-06-01T00:00:00Z" },
    ],
  });
  expect(await ratingsIn(mixed)).toEqual(await ratingsIn(plain));
  await mixed.engine.addEvents({ events: [{ user: "reader", item: "tea-4", type: "view" }] });
  const history = async (id) =>
    (await mixed.engine.history({ user: id })).items.map(({ type, rating }) => [type, rating]);
  expect(await history("reader")).toEqual([
    ["view", undefined],
    ["review", undefined],
  ]);
  expect((await history(user)).slice(0, 2)).toEqual([
    ["cart", undefined],
    ["review", expect.any(Number)],
  ]);
});

test("folding in passes over a review without a rating", async () => {
  const { rater } = await train([0, 1, 2].map((user) => ({ user, item: user % 2, rating: 2 + user, title: "fine" })));
  const rated = { item: 0, rating: 5, title: "fine", text: "" };
  expect(await rater.foldIn([rated, { ...rated, item: 1, rating: Number.NaN }])).toEqual(await rater.foldIn([rated]));
});
