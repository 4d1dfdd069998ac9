import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import type { Engine } from "../../plugin/engine.js";
import { idsOf, plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const FAN = "tea-fan-0@example.com";
const { reviews, items } = plantedShop();
const itemOf = (id) => items.find((item) => item.id === id);
const reviewsBy = (user) => reviews.filter((review) => review.user === user);
const seenBy = (user) => reviewsBy(user).map(({ item }) => item);

describe.each(storesUnderTest)("recommendations on the $name store", (store) => {
  let engine: Engine;
  beforeAll(async () => {
    ({ engine } = await openShop({ reviews, items }, store));
  });

  it("lists unseen items from the department that a user buys from", async () => {
    for (const user of [FAN, "bike-fan-3@example.com"]) {
      const answer = await engine.recommend({ user, limit: 4 });
      expect(answer.basis).toBe("user");
      expect(idsOf(answer).map((id) => itemOf(id).category)).toEqual(Array(4).fill(user.split("-")[0]));
      expect(idsOf(answer).filter((id) => seenBy(user).includes(id))).toEqual([]);
    }
  });

  it("follows an anonymous cart", async () => {
    const answer = await engine.recommend({ history: ["bike-7", "bike-8"], limit: 5 });
    expect(answer.basis).toBe("history");
    expect(idsOf(answer).filter((id) => !id.startsWith("bike") || id === "bike-7" || id === "bike-8")).toEqual([]);
  });

  it("follows what was liked rather than what was disliked", async () => {
    const history = [
      { item: "tea-7", rating: 5 },
      { item: "bike-7", rating: 1 },
    ];
    const answer = await engine.recommend({ history, limit: 5 });
    expect(idsOf(answer).filter((id) => !id.startsWith("tea"))).toEqual([]);
  });

  it("calls a list popular when nothing personal shaped it", async () => {
    const nobody = await engine.recommend({});
    expect(nobody.basis).toBe("popular");
    expect(nobody.items).toHaveLength(10);
    expect(nobody.items.flatMap(({ reason }) => reason.items)).toEqual([]);
    expect(await engine.recommend({ user: "stranger" })).toEqual(nobody);
    expect(await engine.recommend({ history: ["no-such-item"] })).toEqual(nobody);
    expect((await engine.recommend({ user: "stranger", history: ["tea-7"] })).basis).toBe("history");
  });

  it("explains each item by liked items of the history and a review of that item", async () => {
    for (let fan = 0; fan < 30; fan++) {
      const user = `tea-fan-${fan}@example.com`;
      const liked = reviewsBy(user).flatMap(({ item, rating }) => (rating >= 3 ? [item] : []));
      for (const { id, reason } of (await engine.recommend({ user, limit: 3 })).items) {
        expect(reason.review.item).toBe(id);
        expect(reason.items.length).toBeGreaterThan(0);
        expect(liked).toEqual(expect.arrayContaining(idsOf(reason)));
        expect(reason.items[0].title).toBe(itemOf(reason.items[0].id).title);
      }
    }
  });

  it("never gives a disliked item as a reason, even where it is all the history", async () => {
    const answer = await engine.recommend({ history: [{ item: "tea-7", rating: 2 }] });
    expect(answer.items.flatMap(({ reason }) => reason.items)).toEqual([]);
  });

  it("gives the same list without reasons", async () => {
    const [plain, explained] = await Promise.all(
      [false, true].map((explain) => engine.recommend({ user: FAN, explain })),
    );
    expect(plain.items).toEqual(explained.items.map(({ reason: _, ...item }) => item));
  });

  it("shows the rating that a prediction gives, and lists predicted dislikes after all others", async () => {
    const answer = await engine.recommend({ user: FAN, includeSeen: true, limit: 100 });
    const { predictions } = await engine.predict({ pairs: idsOf(answer).map((item) => ({ user: FAN, item })) });
    expect(answer.items.map(({ rating }) => rating)).toEqual(predictions.map(({ rating }) => rating));
    const disliked = answer.items.map(({ rating }) => rating < 3);
    expect(disliked).toEqual(disliked.toSorted());
    expect(idsOf(answer).slice(-2).sort()).toEqual(["bike-0", "tea-0"]);
  });

  it("obeys allow and exclude lists", async () => {
    const answer = await engine.recommend({
      allow: ["tea-6", "bike-6", "bike-7", "no-such-item"],
      exclude: ["bike-7"],
    });
    expect(idsOf(answer).sort()).toEqual(["bike-6", "tea-6"]);
  });

  it("gives an empty list to somebody who has seen everything", async () => {
    expect((await engine.recommend({ history: items.map(({ id }) => id) })).items).toEqual([]);
  });

  it("keeps the best few of each value under maxPer", async () => {
    const all = idsOf(await engine.recommend({ user: FAN, limit: 100 }));
    const best = all.filter(
      (id, index) => all.slice(0, index).filter((other) => itemOf(other).brand === itemOf(id).brand).length < 2,
    );
    expect(idsOf(await engine.recommend({ user: FAN, maxPer: { brand: 2 } }))).toEqual(best);
  });

  it("counts each value of a list under maxPer", async () => {
    expect((await engine.recommend({ maxPer: { tags: 3 } })).items).toHaveLength(3);
  });

  it("lists exactly the unseen items that pass a filter", async () => {
    const property = fc.asyncProperty(fc.nat(29), fc.integer({ min: 9, max: 25 }), async (fan, price) => {
      const user = `bike-fan-${fan}@example.com`;
      const answer = await engine.recommend({ user, filter: { price: { gte: price } }, limit: 100, explain: false });
      const passing = items.filter((item) => item.price >= price && !seenBy(user).includes(item.id));
      expect(idsOf(answer).sort()).toEqual(idsOf({ items: passing }).sort());
    });
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 20) });
  });
});

describe.each(storesUnderTest)("recommendations after live writes on the $name store", (store) => {
  it("changes a list at once, for a new user and a known one", async () => {
    const { engine } = await openShop({ reviews, items }, store);
    const bikes = ["bike-7", "bike-8", "bike-9"];
    const rankOfBikes = async () =>
      idsOf(await engine.recommend({ user: FAN, limit: 100 })).findIndex((id) => id.startsWith("bike"));
    const before = await rankOfBikes();
    await engine.addReviews({
      reviews: ["new", FAN].flatMap((user) => bikes.map((item) => ({ user, item, rating: 5 }))),
    });

    const answer = await engine.recommend({ user: "new", limit: 5 });
    expect(answer.basis).toBe("user");
    expect(idsOf(answer).filter((id) => !id.startsWith("bike") || bikes.includes(id))).toEqual([]);
    expect(await rankOfBikes()).toBeLessThan(before);
  });

  it("leaves items without the attribute free of maxPer", async () => {
    const { engine } = await openShop({ reviews, items }, store);
    for (const item of ["tea-7", "tea-8"]) await engine.putItem({ item, fields: { colour: "red" } });
    expect((await engine.recommend({ maxPer: { colour: 1 }, limit: 100 })).items).toHaveLength(items.length - 1);
  });

  it("lists a new item, and does not call a list personal that rests on it alone", async () => {
    const { engine } = await openShop({ reviews, items }, store);
    await engine.putItem({ item: "kettle", fields: { title: "Kettle", brand: "Dune" } });
    expect(idsOf(await engine.recommend({ user: FAN, limit: 100 }))).toContain("kettle");
    expect(idsOf(await engine.recommend({ user: FAN, filter: { brand: "Dune" } }))).toEqual(["kettle"]);

    await engine.addReviews({ reviews: [{ user: "new", item: "kettle", rating: 5 }] });
    const answer = await engine.recommend({ user: "new", limit: 100 });
    expect(answer.basis).toBe("popular");
    expect(idsOf(answer).sort()).toEqual(idsOf({ items }).sort());
  });
});
