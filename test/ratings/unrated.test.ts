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

test("a shop whose only rated review is deleted still quotes and searches the others", async () => {
  const text = "The glaze is lovely and keeps a great shine for years.";
  const reviews = [
    { id: "rated", user: "ann", item: "cup", rating: 4, text: "Fine" },
    ...["bob", "cat"].map((user) => ({ id: user, user, item: "mug", rating: "", text })),
  ];
  const { engine, republish } = await openShop({ reviews });
  await engine.deleteReview({ id: "rated" });
  await republish();
  expect((await engine.recommend({ allow: ["mug"] })).items[0].reason.quote).toEqual({ text });
  expect((await engine.search({ query: "glaze" })).items[0].reason.quote).toBe(text);
  expect((await engine.item({ item: "mug" })).rating).toBeUndefined();
  await expect(engine.predict({ pairs: [{ user: "bob", item: "cup" }] })).rejects.toMatchObject({ code: "no-model" });
});

test("folding in passes over a review without a rating", async () => {
  const { rater } = await train([0, 1, 2].map((user) => ({ user, item: user % 2, rating: 2 + user, title: "fine" })));
  const rated = { item: 0, rating: 5, title: "fine", text: "" };
  expect(await rater.foldIn([rated, { ...rated, item: 1, rating: Number.NaN }])).toEqual(await rater.foldIn([rated]));
});
