import { beforeAll, describe, expect, test, vi } from "vitest";
import { rollback } from "../../indexer/publish/publish.js";
import { DAY_MS } from "../../plugin/rows/time.js";
import { idsOf, OPENING, plantedShop } from "../support/planted.js";
import { openEngine, openShop, publishRows } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

describe.each(storesUnderTest)("live reviews on the $name store", (store) => {
  const rows = plantedShop();
  let shop;
  let engine;
  beforeAll(async () => {
    shop = await openShop(rows, store);
    engine = shop.engine;
  });
  const historyOf = async (user) =>
    (await engine.history({ user, limit: 100 })).items.map(({ id, rating }) => [id, rating]);
  const reviewsOf = async (item, scope = "item") =>
    (await engine.nearestReviews({ user: "x", item, scope, limit: 500 })).reviews;
  const rate = async (user, item) => (await engine.predict({ pairs: [{ user, item }] })).predictions[0];

  test("a new user gets a personal list by the next request", async () => {
    expect((await engine.recommend({ user: "newcomer" })).basis).toBe("popular");
    await engine.addReviews({ reviews: [5, 6, 7].map((n) => ({ user: "newcomer", item: `bike-${n}`, rating: 5 })) });
    const list = await engine.recommend({ user: "newcomer", limit: 5 });
    expect(list.basis).toBe("user");
    for (const id of idsOf(list)) expect(id).toMatch(/^bike-(?![567]$)/);
  });

  test("harsh reviews lower a known user's predictions", async () => {
    const user = "tea-fan-1@example.com";
    const before = await rate(user, "bike-9");
    await engine.addReviews({
      reviews: [5, 6, 7, 8, 10, 11].map((n) => ({ user, item: `bike-${n}`, rating: 1, title: "terrible quality" })),
    });
    expect((await rate(user, "bike-9")).rating).toBeLessThan(before.rating - 0.01);
  });

  test("a review of a new item makes it known and is quoted", async () => {
    await engine.addReviews({
      reviews: [{ user: "pioneer", item: "kettle", rating: 1, text: "It leaks from the spout" }],
    });
    expect((await rate("pioneer", "kettle")).known).toEqual({ user: true, item: true });
    expect((await reviewsOf("kettle")).map(({ text }) => text)).toEqual(["It leaks from the spout"]);
    // Under `scope=all`, only a listed item's reviews appear.
    const amongAll = async () => (await reviewsOf("tea-1", "all")).map(({ text }) => text);
    expect(await amongAll()).not.toContain("It leaks from the spout");
    await engine.putItem({ item: "kettle", fields: { title: "Kettle" } });
    expect(await amongAll()).toContain("It leaks from the spout");
  });

  test("a new item's rating follows its reviews as they come and go, and leaves other new items alone", async () => {
    const [kettle, send] = [await rate("x", "kettle"), (id, rating) => ({ id, item: "urn", rating })];
    await engine.addReviews({ reviews: [send("urn-1", 5)] });
    const praised = await rate("x", "urn");
    await engine.addReviews({ reviews: [send("urn-2", 1)] });
    expect((await rate("x", "urn")).rating).toBeLessThan(praised.rating);
    await engine.deleteReview({ id: "urn-2" });
    expect([await rate("x", "urn"), await rate("x", "kettle")]).toEqual([praised, kettle]);
    await engine.deleteReview({ id: "urn-1" });
    expect([(await rate("x", "urn")).known.item, await rate("x", "kettle")]).toEqual([false, kettle]);
  });

  test("a retry counts once, for a guest too", async () => {
    const reviews = [
      { user: "retrier", item: "tea-3", rating: 4, text: "Sent twice by a customer" },
      { user: "", item: "tea-3", rating: 2, text: "Sent twice by a guest", status: true },
    ];
    const first = await engine.addReviews({ reviews });
    expect((await engine.addReviews({ reviews })).ids).toEqual(first.ids);
    expect(await historyOf("retrier")).toEqual([["tea-3", 4]]);
    expect((await reviewsOf("tea-3")).filter(({ id }) => first.ids.includes(id))).toHaveLength(2);
  });

  test("of two ratings of one item, the later wins, whichever arrives first", async () => {
    const { user, item, rating, id } = rows.reviews[20];
    const { reasons } = await engine.addReviews({
      reviews: [{ user, item, rating: 1.5, time: OPENING - DAY_MS, text: "An older opinion" }],
    });
    expect(reasons).toEqual([{ row: 0, reason: "older than the user's review of this item" }]);
    expect(await historyOf(user)).toContainEqual([item, rating]);
    expect((await reviewsOf(item)).map(({ text }) => text)).not.toContain("An older opinion");
    await engine.addReviews({ reviews: [{ user, item, rating: 2.5, text: "Changed my mind" }] });
    expect((await historyOf(user)).filter(([seen]) => seen === item)).toEqual([[item, 2.5]]);
    expect((await reviewsOf(item)).map((review) => review.id)).not.toContain(id);
  });

  test.each([
    [{ rating: 660 }, /reviews\[1\]\.rating/],
    [{ time: "whenever" }, /reviews\[1\]\.time/],
    [{ user: 2 ** 62 }, /reviews\[1\]\.user: .*as strings/],
    [{ item: "" }, /reviews\[1\]\.item/],
  ])("a batch with a bad row is refused whole (%j)", async (fault, message) => {
    const good = { user: "unlucky", item: "tea-3", rating: 4 };
    await expect(engine.addReviews({ reviews: [good, { ...good, ...fault }] })).rejects.toThrow(message);
    expect(await historyOf("unlucky")).toEqual([]);
  });

  test("a row marked as spam is dropped, and withdraws the review with its id", async () => {
    const answer = await engine.addReviews({ reviews: [{ ...rows.reviews[40], status: "Spam" }] });
    expect(answer).toMatchObject({ accepted: 0, dropped: 1 });
    expect((await reviewsOf(rows.reviews[40].item)).map(({ id }) => id)).not.toContain("r40");
  });

  test("another engine on the same store sees a write", async () => {
    const other = await openEngine(shop.settings);
    await engine.addReviews({ reviews: [{ user: "traveller", item: "tea-5", rating: 5 }] });
    await vi.waitFor(async () => expect((await other.history({ user: "traveller" })).total).toBe(1), 10_000);
  });

  test("writes feed a reindex once, even when they arrive during it or in the export", async () => {
    const repeated = { user: "repeated", item: "tea-6", rating: 5, time: OPENING };
    await engine.addReviews({ reviews: [repeated] });
    async function* exported() {
      yield* [...rows.reviews, repeated];
      await engine.addReviews({ reviews: [{ user: "latecomer", item: "tea-8", rating: 4 }] });
    }
    const { generation } = await publishRows(shop.settings, { ...rows, reviews: exported() });
    await engine.refresh();
    expect((await engine.status()).generation).toBe(generation.id);
    expect(generation.counts.users).toBe(shop.result.generation.counts.users + 5);
    expect(await historyOf("repeated")).toEqual([["tea-6", 5]]);
    expect(await historyOf("latecomer")).toEqual([["tea-8", 4]]);
    expect((await reviewsOf(rows.reviews[40].item)).map(({ id }) => id)).not.toContain("r40");
  });

  test("a deleted review stays deleted through a reindex and a rollback", async () => {
    const { id, user, item } = rows.reviews[100];
    const isGone = async () => {
      expect((await reviewsOf(item, "all")).map((review) => review.id)).not.toContain(id);
      expect((await historyOf(user)).map(([seen]) => seen)).not.toContain(item);
      expect(await historyOf(user)).toHaveLength(6);
    };
    await engine.deleteReview({ id });
    await isGone();
    expect((await shop.republish()).input.dropped["deleted review"]).toBeGreaterThanOrEqual(1);
    await isGone();
    await rollback(shop.settings);
    await engine.refresh();
    await isGone();
  });

  test("a deleted reason gives way to another review", async () => {
    const reason = async () => (await engine.recommend({ allow: ["bike-12"] })).items[0].reason.review;
    const first = await reason();
    await engine.deleteReview({ id: first.id });
    expect(await reason()).toMatchObject({ item: "bike-12", id: expect.not.stringMatching(`^${first.id}$`) });
  });
});
