import { beforeAll, describe, expect, test } from "vitest";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";
import { CONCERNS, headphones, reviewsOf } from "./headphones.js";

const COPIED = "These headphones fold into a great little case.";
const [ENGLISH, GERMAN] = [
  "The cushions are wonderful for long flights across the ocean.",
  "Die Polster sind wunderbar weich und sitzen auch nach Stunden bequem.",
];
const extra = [
  ...reviewsOf("dull", ["Great!!!!", "Five stars", { rating: 1, text: "The battery died after one great week." }]),
  ...["red", "blue"].flatMap((colour) => reviewsOf(colour, [COPIED])),
  ...reviewsOf("global", [ENGLISH, GERMAN]),
  ...reviewsOf(
    "charger",
    Array.from({ length: 6 }, (_, n) => `Tops up my battery, ${n} hours per charge.`),
  ),
  ...reviewsOf("terse", ["Strap", "Great", "A firm padded strap with holes for adjusting, comfortable for running."]),
  ...reviewsOf("tent", ["Waterproof taped seams stayed dry through mountain storms."]),
  ...["boots", "coat", "pack"].flatMap((item) =>
    reviewsOf(item, [{ user: "hiker", text: `Waterproof taped seams, so my ${item} stayed dry in mountain storms.` }]),
  ),
  ...reviewsOf("mat", ["The mat lies flat and grips the desk well.", "A great mat with neat stitching all round."]),
];

describe.each(storesUnderTest)("quotes on the $name store", (store) => {
  let engine;
  const reasons = async (items, call = {}) =>
    (await engine.rerank({ ...call, weight: 1, items: items.map((id) => ({ id })) })).items.map(({ reason }) => reason);
  const quote = async (item, call) => (await reasons([item], call))[0].quote?.text;
  beforeAll(async () => {
    ({ engine } = await openShop({ reviews: [...headphones(), ...extra] }, store));
  });

  test.each(Object.keys(CONCERNS))("users who dwell on the %s are quoted a passage on it", async (concern) => {
    const quotes = [];
    for (let n = 0; n < 30; n++) quotes.push(await quote(`set-${(n + 1) % 12}`, { user: `${concern}-${n}` }));
    expect(quotes.filter((text) => text.includes(concern)).length).toBeGreaterThanOrEqual(27);
  });

  test("a quote is part of the reason's review, and has its rating", async () => {
    const [{ quote, review }] = await reasons(["set-1"], { user: "battery-0" });
    expect(review.text).toContain(quote.text);
    expect([review.item, review.rating]).toEqual(["set-1", quote.rating]);
  });

  test("someone with no review is known by their cart", async () => {
    expect(await quote("set-1", { history: ["charger"] })).toContain("battery");
  });

  test("an item with nothing worth showing has no quote, and a list repeats none", async () => {
    const found = await reasons(["dull", "red", "blue"]);
    expect(found.map((reason) => reason.quote?.text)).toEqual([undefined, COPIED, undefined]);
    expect(found[0].review).toBeUndefined();
  });

  test("an item that a list holds twice has the same cause both times", async () => {
    const [first, second] = await reasons(["set-3", "set-3"], { history: ["set-0"] });
    expect(first.items).toEqual([{ id: "set-0" }]);
    expect([second.kind, second.items]).toEqual([first.kind, first.items]);
  });

  test("nobody is quoted their own review", async () => {
    expect(await quote("red", { user: "red-author-0" })).toBeUndefined();
  });

  test("`language` picks the quote", async () => {
    const quotes = await Promise.all(["en", "de-AT", "fr"].map((language) => quote("global", { language })));
    expect(quotes).toEqual([ENGLISH, GERMAN, undefined]);
  });

  test("nearest reviews are about the user's concern", async () => {
    for (const scope of ["item", "all"]) {
      const { reviews } = await engine.nearestReviews({ user: "strap-0", item: "set-1", scope, limit: 3 });
      expect(reviews.map(({ text }) => text)).toEqual(Array(3).fill(expect.stringContaining("strap")));
    }
  });

  test("a review of a word or two is not nearest, even if that word is the user's concern", async () => {
    const { reviews } = await engine.nearestReviews({ user: "strap-0", item: "terse" });
    expect(reviews.map(({ text }) => text.split(" ")[0])).toEqual(["A", "Strap", "Great"]);
  });

  test("scope=all finds the user's concern among items that are not like the one asked about", async () => {
    const { reviews } = await engine.nearestReviews({ user: "hiker", item: "set-1", scope: "all", limit: 3 });
    expect(reviews.map(({ id }) => id)).toContain("tent-0");
    const similar = await engine.similar({ item: "set-1", limit: 10 });
    expect(similar.items.map(({ id }) => id)).not.toContain("tent");
  });

  test("a live review tells what its author cares about, until it is deleted", async () => {
    const before = await quote("set-2", { user: "newcomer" });
    const concern = before.includes("strap") ? "display" : "strap";
    const text = CONCERNS[concern].join(" ");
    await engine.addReviews({ reviews: [{ id: "first", user: "newcomer", item: "dull", rating: 3, text }] });
    expect(await quote("set-2", { user: "newcomer" })).toContain(concern);
    await engine.deleteReview({ id: "first" });
    expect(await quote("set-2", { user: "newcomer" })).toBe(before);
  });

  test("deletion and erasure reach every passage, and a live review is quoted at once", async () => {
    await engine.deleteReview({ id: "mat-1" });
    expect(await quote("mat")).toContain("grips the desk");
    await engine.deleteUser({ user: "mat-author-0" });
    expect(await quote("mat")).toBeUndefined();
    const text = "The rubber base is excellent on a glass table.";
    await engine.addReviews({ reviews: [{ user: "late", item: "mat", rating: 5, text }] });
    expect(await quote("mat")).toBe(text);
  });
});
