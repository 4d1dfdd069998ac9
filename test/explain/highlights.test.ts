import { beforeAll, describe, expect, test } from "vitest";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";
import { headphones, reviewsOf } from "./headphones.js";

const kettle = reviewsOf("kettle", [
  "It has a great spout with a fine mesh.",
  "The spout is excellent for pouring coffee.",
  "Great spout, and it looks the part.",
  "A sturdy lid keeps the steam in.",
  "I like the sturdy lid on this one.",
  "What a beautiful whistle.",
  { rating: 2, text: "The handle is flimsy and gets hot." },
  { rating: 1, text: "Flimsy handle, mine came off." },
  { rating: 1, text: "Terrible delivery, the box was soaked." },
  { rating: 2, text: "Terrible delivery by the courier." },
  { rating: undefined, text: "Bought it in May." },
  ...["It feels okay.", "They don't stay.", "My son loves pop-up lids.", "It does a great job."].flatMap((text, n) =>
    [1, 2].map((copy) => ({ user: `vague-${n}-${copy}`, item: "vague", rating: n < 2 ? 2 : 5, text })),
  ),
  { user: "lid-lover", item: "pot", text: "The lid, the lid: a pot is only as good as its lid." },
]);

describe.each(storesUnderTest)("an item's page on the $name store", (store) => {
  let engine;
  const phrases = async (call = {}) => {
    const { praised, criticised } = await engine.highlights({ item: "kettle", ...call });
    return [praised, criticised].map((list) => list.map(({ phrase, reviews }) => `${phrase} ${reviews}`));
  };
  beforeAll(async () => {
    ({ engine } = await openShop({ reviews: [...headphones(), ...kettle] }, store));
  });

  test("highlights count the reviews that say a thing in any words, and quote one", async () => {
    const { praised, criticised } = await engine.highlights({ item: "kettle" });
    expect(praised).toEqual([
      { phrase: "great spout", reviews: 3, quote: { text: expect.stringMatching(/great spout/i), rating: 5 } },
      { phrase: "sturdy lid", reviews: 2, quote: { text: expect.stringContaining("sturdy lid"), rating: 5 } },
    ]);
    expect(criticised).toEqual([
      { phrase: "handle is flimsy", reviews: 2, quote: { text: "The handle is flimsy and gets hot.", rating: 2 } },
    ]);
  });

  test("what is said as often of every other item is no highlight", async () => {
    const { praised } = await engine.highlights({ item: "set-0" });
    expect(praised.map(({ phrase }) => phrase).join()).not.toMatch(/sound|headphones/);
  });

  test("a lukewarm word, half a phrase or an idiom is no highlight", async () => {
    expect(await phrases({ item: "vague" })).toEqual([[], []]);
  });

  test("a user's own concern comes first", async () => {
    expect((await phrases({ user: "lid-lover" }))[0]).toEqual(["sturdy lid 2", "great spout 3"]);
  });

  test("what only names the product comes last", async () => {
    await engine.putItem({ item: "kettle", fields: { title: "Pouring Spout" } });
    expect((await phrases())[0]).toEqual(["sturdy lid 2", "great spout 3"]);
  });

  test("an unknown item is an error", async () => {
    await expect(engine.highlights({ item: "nothing" })).rejects.toMatchObject({ code: "not-found" });
  });

  test("highlights, the mean rating and the count follow live reviews, deletions and erasures", async () => {
    expect(await engine.item({ item: "kettle" })).toMatchObject({ reviews: 11, rating: 3.6 });
    await engine.addReviews({
      reviews: [
        { user: "new", item: "kettle", rating: 4, text: "Such a great spout for tea." },
        { user: "kettle-author-5", item: "kettle", rating: 1, text: "I changed my mind." },
      ],
    });
    await engine.deleteReview({ id: "kettle-3" });
    await engine.deleteUser({ user: "kettle-author-6" });
    expect(await phrases()).toEqual([["great spout 4"], []]);
    expect(await engine.item({ item: "kettle" })).toMatchObject({ reviews: 10, rating: 29 / 9 });
  });
});
