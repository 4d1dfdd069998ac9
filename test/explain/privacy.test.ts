import { beforeAll, describe, expect, test } from "vitest";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";
import { headphones, reviewsOf } from "./headphones.js";

const contact = "Write to marigold@zephyrmail.com or call 415-555-0134 about the teapot";

describe.each(storesUnderTest)("what is never shown, on the $name store", (store) => {
  let engine;
  const words = async () => (await engine.words({ limit: 2000 })).words.map(({ word }) => word);
  beforeAll(async () => {
    const reviews = [
      ...headphones(),
      ...reviewsOf(
        "teapot",
        [1, 2, 3].map((n) => ({ user: undefined, text: `${contact} ${n}` })),
      ),
      ...reviewsOf(
        "rare",
        [1, 2, 3].map((n) => `My quokka loves these headphones, all ${n}`),
      ),
      ...reviewsOf("set-0", [{ text: "Unmoderated: these headphones sound great with any battery.", unquoted: true }]),
    ];
    ({ engine } = await openShop({ reviews }, store));
  });

  test("the word list has no part of an address or a phone number", async () => {
    expect(await words()).toContain("teapot");
    expect((await words()).filter((word) => /marigold|zephyr|0134|555/.test(word))).toEqual([]);
  });

  test("a word leaves the list as soon as fewer than three people have it", async () => {
    expect(await words()).toContain("quokka");
    await engine.deleteUser({ user: "rare-author-0" });
    expect(await words()).not.toContain("quokka");
    expect(await words()).toContain("headphones");
  });

  test.each(["content", "transrev"])("the %s lookup shows no unquoted review, nor a hidden item's", async (model) => {
    const call = { user: "battery-1", item: "set-0", model, limit: 500 };
    const all = async () => (await engine.nearestReviews({ ...call, scope: "all" })).reviews;
    await engine.putItem({ item: "set-4", fields: { hidden: false } });
    await engine.addReviews({ reviews: [{ item: "set-4", rating: 5, text: `A fine battery, says ${model}.` }] });
    expect((await all()).map(({ item }) => item)).toContain("set-4");
    await engine.putItem({ item: "set-4", fields: { hidden: true } });
    expect((await all()).map(({ item }) => item)).not.toContain("set-4");
    expect(JSON.stringify([await all(), await engine.nearestReviews(call)])).not.toContain("Unmoderated");
  });
});
