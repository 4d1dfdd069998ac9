import { hash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { rollback } from "../../indexer/publish/publish.js";
import { deleteUser } from "../../plugin/live/writes.js";
import { reviewId } from "../../plugin/rows/review.js";
import { DAY_MS } from "../../plugin/rows/time.js";
import { withCurrentView } from "../../plugin/serving/current.js";
import { idsOf, OPENING, plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { elasticsearchUrl, indexesOf, storesUnderTest } from "../support/stores.js";

const user = "forget.me@example.com";
const PRIVATE = [user, "zanzibar", "quokka"];
/** The id that release 0.1.0 gave the user's review of an item. Anyone can compute it. */
const plainId = (item) => reviewId({ user, item, rating: 0, title: "", text: "" });

/** Every byte of the files, or every document with its id and its binary values decoded. */
async function storedText({ dataDir, indexPrefix }) {
  if (dataDir) {
    const paths = readdirSync(dataDir, { recursive: true }).map((name) => join(dataDir, name));
    return paths.flatMap((path) => (statSync(path).isFile() ? readFileSync(path, "latin1") : [])).join();
  }
  const indexes = (await indexesOf(indexPrefix)).join();
  await fetch(`${elasticsearchUrl}/${indexes}/_refresh`, { method: "POST" });
  const { hits } = await (await fetch(`${elasticsearchUrl}/${indexes}/_search?size=10000`)).json();
  expect(hits.hits.length).toBe(hits.total.value);
  const text = JSON.stringify(hits.hits);
  return text + text.match(/[\w+/-]{12,}/g).map((encoded) => Buffer.from(encoded, "base64").toString("latin1"));
}

describe.each(storesUnderTest)("erasure on the $name store", (store) => {
  const planted = plantedShop();
  const own = [5, 6, 7].map((n) => ({
    user,
    item: `tea-${n}`,
    rating: 5,
    title: "zanzibar memories",
    text: `I love it, like my zanzibar flat, number ${n}`,
    time: OPENING + n * DAY_MS,
  }));
  const lookalike = { id: "0123456789abcdef0123", user: "other", item: "urn", rating: 3, text: "A plain urn" };
  const rows = { ...planted, reviews: [...planted.reviews, ...own, lookalike] };
  let shop;
  beforeAll(async () => {
    shop = await openShop(rows, store);
    await shop.engine.addReviews({ reviews: [{ user, item: "tea-8", rating: 4, text: "My quokka drinks it daily" }] });
    await shop.republish();
  });

  async function isInNoAnswer() {
    const { engine } = shop;
    const { items } = await engine.search({ query: "zanzibar quokka memories" });
    const answers = await Promise.all([
      engine.nearestReviews({ user: "x", item: "tea-5", scope: "all", limit: 500 }),
      engine.nearestReviews({ user: "x", item: "tea-8", limit: 500 }),
      engine.recommend({ limit: 100 }),
      engine.users({ limit: 500 }),
      engine.words(),
    ]);
    for (const text of PRIVATE) expect(JSON.stringify([answers, items])).not.toContain(text);
    expect((await engine.recommend({ user })).basis).toBe("popular");
    expect((await engine.predict({ pairs: [{ user, item: "tea-5" }] })).predictions[0].known.user).toBe(false);
  }

  test("an erasure that fails does not leave the user looking erased while their text is kept", async () => {
    await withCurrentView(shop.settings, async (view, { journal }) => {
      vi.spyOn(journal, "forget").mockRejectedValue(new Error("The disk is full"));
      await expect(deleteUser(journal, view, { user })).rejects.toThrow("disk");
    });
    await shop.engine.refresh();
    expect((await shop.engine.history({ user })).total).toBe(4);
  });

  test("a generated id cannot be guessed, and one that release 0.1.0 handed out still deletes its review", async () => {
    const { engine } = shop;
    const review = { user, item: "tea-9", rating: 4, text: "Soon deleted" };
    const [id] = (await engine.addReviews({ reviews: [review] })).ids;
    const elsewhere = await openShop(plantedShop({ fans: 2 }), store);
    expect([plainId("tea-9"), ...(await elsewhere.engine.addReviews({ reviews: [review] })).ids]).not.toContain(id);
    for (const item of ["tea-9", "tea-7"]) await engine.deleteReview({ id: plainId(item) });
    expect(idsOf(await engine.history({ user }))).toEqual(["tea-8", "tea-6", "tea-5"]);
  });

  test("a shop's own id that looks like a generated one is kept, and deletes its review", async () => {
    const historyOf = async () => idsOf(await shop.engine.history({ user: lookalike.user }));
    expect((await shop.engine.nearestReviews({ user: "x", item: "urn" })).reviews[0].id).toBe(lookalike.id);
    expect(await historyOf()).toEqual(["urn"]);
    await shop.engine.deleteReview({ id: lookalike.id });
    expect(await historyOf()).toEqual([]);
  });

  test("an erased user leaves every answer at once", async () => {
    const stored = await storedText(shop.settings);
    for (const text of PRIVATE) expect(stored).toContain(text);
    await shop.engine.deleteUser({ user });
    await isInNoAnswer();
  });

  test("the next reindex leaves nothing of them in the store, though the export still holds them", async () => {
    expect((await shop.republish()).input.dropped["erased user"]).toBe(3);
    await isInNoAnswer();
    const stored = await storedText(shop.settings);
    const plainIds = [5, 6, 7, 8, 9].map((n) => plainId(`tea-${n}`));
    const plainKeys = plainIds.map((id) => hash("sha256", JSON.stringify(["review", id]), "hex").slice(0, 32));
    for (const text of [...PRIVATE, ...plainIds, ...plainKeys]) expect(stored.includes(text), text).toBe(false);
  });

  test("a rollback still works, and does not bring them back", async () => {
    const { counts } = await rollback(shop.settings);
    await shop.engine.refresh();
    expect(counts.reviews).toBe(planted.reviews.length + 1);
    expect((await shop.engine.words()).words.map(({ word }) => word)).toContain("love");
    await isInNoAnswer();
    expect((await shop.engine.recommend({ user: "tea-fan-0@example.com" })).basis).toBe("user");
  });

  test("the same person can write again, through the API or a later export", async () => {
    await shop.engine.addReviews({ reviews: [{ user, item: "bike-5", rating: 5 }] });
    const history = async () => idsOf(await shop.engine.history({ user }));
    expect(await history()).toEqual(["bike-5"]);
    await shop.republish({
      ...rows,
      reviews: [...rows.reviews, { user, item: "bike-6", rating: 4, time: Date.now() + 1000 }],
    });
    expect(await history()).toEqual(["bike-6", "bike-5"]);
  });
});
