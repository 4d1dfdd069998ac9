import { beforeAll, describe, expect, test } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { mean } from "../../indexer/numeric/statistics.js";
import { EMPTY_PROFILE } from "../../plugin/users/history.js";
import { meanSquaredError, plantedRatings, train } from "./trained.js";

const { rows, hidden } = plantedRatings({ loyalty: 1.5 });
let shop: Awaited<ReturnType<typeof train>>;
beforeAll(async () => {
  shop = await train(rows);
});
const bare = (item, rating) => ({ item, rating, title: "", text: "" });

describe("the default rating", () => {
  test("it learns what a user thinks of a series, which TransRev cannot, and reports about that gain", async () => {
    const [blended, alone] = await Promise.all(
      ["blend", "transrev"].map(async (model) => meanSquaredError(await shop.predict(hidden, model), hidden)),
    );
    const [reported, reportedAlone] = shop.trained.quality;
    expect(blended / alone).toBeLessThan(0.7);
    expect(reported.value / reportedAlone.value).toBeCloseTo(blended / alone, 0.7);
  });

  test("on ratings that are noise it claims no gain, is mostly TransRev alone, and then says so", async () => {
    const alone = [];
    for (const seed of [11, 12, 13, 14]) {
      const random = seededRandom(seed);
      const noise = await train(rows.map((row) => ({ ...row, rating: 1 + Math.floor(5 * random()) })));
      const { quality, notes } = noise.trained;
      expect(Math.abs(quality[0].value / quality[0].baselineValue - 1)).toBeLessThan(0.01);
      if (notes.join().includes("TransRev alone")) alone.push(noise);
    }
    expect(alone.length).toBeGreaterThan(2);
    expect(await alone[0].predict(hidden)).toEqual(await alone[0].predict(hidden, "transrev"));
  });

  test("a pair has one rating, whoever was asked about before", async () => {
    expect((await shop.predict(hidden.toReversed())).reverse()).toEqual(await shop.predict(hidden));
  });

  test("items that were only viewed change no rating", () => {
    const { user, item } = hidden[0];
    const profile = shop.profileOf(user);
    const browsing = {
      ...profile,
      items: [...profile.items, hidden[1].item, 9999],
      ratings: [...profile.ratings, Number.NaN, Number.NaN],
    };
    expect(shop.rater.rate(browsing, item)).toBe(shop.rater.rate(profile, item));
  });

  test("an unknown user gets about the item's mean, and an unknown item about the user's", async () => {
    const meanOf = (field, number) => mean(rows.filter((row) => row[field] === number).map(({ rating }) => rating));
    const numbers = [...Array(60).keys()];
    const items = numbers.map((item) => ({ user: -1, item, rating: meanOf("item", item) }));
    const users = numbers.map((user) => ({ user, item: -1, rating: meanOf("user", user) }));
    expect(meanSquaredError(await shop.predict(items), items)).toBeLessThan(0.08);
    expect(meanSquaredError(await shop.predict(users), users)).toBeLessThan(0.2);
    expect((await shop.predict([{ user: -1, item: 9999 }]))[0]).toBeCloseTo(
      mean(rows.map(({ rating }) => rating)),
      0.3,
    );
  });
});

describe("live reviews", () => {
  test("folding in a user's reviews gives the taste that training gave", async () => {
    const mixed = await train(
      rows.map((row, index) => (index % 3 ? { ...row, text: "é".repeat(index % 50) } : { ...row, title: "" })),
    );
    for (const user of [0, 17, 299]) {
      const taste = await mixed.rater.foldIn(mixed.reviewsOf(user));
      expect([...taste]).toEqual(Array.from(mixed.trained.taste(user), (value) => expect.closeTo(value, 4)));
    }
  });

  test("adding and removing reviews gives the taste of those that remain", async () => {
    const [first, second, ...kept] = shop.reviewsOf(17);
    const added = shop.reviewsOf(18).filter(({ item }) => !kept.some((own) => own.item === item));
    const taste = await shop.rater.foldIn(added, { taste: shop.trained.taste(17), kept, removed: [first, second] });
    const afresh = await shop.rater.foldIn([...kept, ...added]);
    expect([...taste]).toEqual(Array.from(afresh, (value) => expect.closeTo(value, 4)));
  });

  test("a newcomer's bare ratings move their predictions, most for the same series", async () => {
    const by = async (opinions) => {
      const [items, ratings] = [opinions.map(({ item }) => item), opinions.map(({ rating }) => rating)];
      const profile = { items, ratings, times: [], taste: await shop.rater.foldIn(opinions) };
      return (item) => shop.rater.rate(profile, item);
    };
    const [fan, critic] = await Promise.all([4, 2].map((rating) => by([0, 1, 2].map((item) => bare(item, rating)))));
    expect(fan(40) - critic(40)).toBeGreaterThan(0.3);
    expect(fan(3) - critic(3)).toBeGreaterThan(fan(40) - critic(40) + 0.5);
  });

  test("new items are rated by their first reviews, and nothing else changes", async () => {
    const opinions = [bare(500, 5), bare(501, 1), bare(500, 5), bare(501, 1), bare(0, 1)];
    const grown = await shop.rater.withNewItems(opinions);
    const [before, after] = [shop.rater, grown].map((rater) => (item) => rater.rate(EMPTY_PROFILE, item));
    expect([500, 502].map((item) => [shop.rater.knowsItem(item), grown.knowsItem(item)])).toEqual([
      [false, true],
      [false, false],
    ]);
    expect(after(500)).toBeGreaterThan(before(500) + 0.2);
    expect(after(501)).toBeLessThan(before(501) - 0.2);
    expect(after(0)).toBe(before(0));
    const revised = await grown.withNewItems([bare(500, 1), bare(500, 1)]);
    expect([revised.rate(EMPTY_PROFILE, 500), revised.rate(EMPTY_PROFILE, 501)]).toEqual([after(501), after(501)]);
  });
});
