import { beforeAll, describe, expect, test } from "vitest";
import { reindex } from "../../indexer/reindex.js";
import { DAY_MS } from "../../plugin/rows/time.js";
import { OPENING, plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

describe.each(storesUnderTest)("a review that comes both by API and in an export, on the $name store", (store) => {
  const planted = plantedShop({ fans: 5 });
  const review = (name, fields = {}) => ({ user: name, item: name, rating: 4, text: `About ${name}`, ...fields });
  const time = OPENING;
  let shop;
  let result;
  let rewritten;
  const post = (...reviews) => shop.engine.addReviews({ reviews });
  const idsFor = async (item) => (await shop.engine.nearestReviews({ user: "x", item })).reviews.map(({ id }) => id);

  beforeAll(async () => {
    const stored = ["deleted-at-once", "spam-at-once", "spam-without-id"].map((name) => review(name, { time }));
    stored.push(review("approved-by-api", { id: "w9", status: "pending" }));
    const ahead = review("ahead", { time: Date.now() + DAY_MS / 2 });
    shop = await openShop({ reviews: [...planted.reviews, ...stored, ahead] }, store);
    const { ids } = await post(
      review("id-in-export"),
      review("id-by-api", { id: "w1" }),
      review("spam-by-id", { id: "w2" }),
      review("spam-by-words", { id: "w3" }),
      review("approved", { id: "w4", status: "pending" }),
      review("rejected", { id: "w5", status: "rejected" }),
      review("guest", { user: null }),
      review("shifted", { id: "w6", time }),
      review("twice", { id: "w7", time }),
      review("approved-by-api", { id: "w9" }),
    );
    await post(review("rewritten", { id: "w0" }));
    [rewritten] = (await post(review("rewritten", { text: "A later opinion" }))).ids;
    for (const id of [ids[0], "w0", "w1", "w7"]) await shop.engine.deleteReview({ id });
    const exported = [
      review("id-in-export", { id: "e1", time }),
      review("id-by-api", { time }),
      review("spam-by-id", { id: "w2", status: "spam" }),
      review("spam-by-words", { status: "spam" }),
      review("approved", { id: "w4" }),
      review("rejected", { id: "w5" }),
      review("guest", { user: null, time }),
      review("shifted", { time: time + DAY_MS }),
      review("twice", { id: "w8", time: time + DAY_MS }),
    ];
    result = await reindex({ ...shop.settings, reviews: [...planted.reviews, ...stored, ahead, ...exported] });
    await shop.engine.refresh();
  });

  test("stays deleted where only one side gives it an id, and takes no other review with it", async () => {
    expect([await idsFor("id-in-export"), await idsFor("id-by-api"), await idsFor("twice")]).toEqual([[], [], ["w8"]]);
    expect(await idsFor("rewritten")).toEqual([rewritten]);
  });

  test("is withdrawn by an export that marks it as spam, but not by a status that the last reindex saw", async () => {
    expect([await idsFor("spam-by-id"), await idsFor("spam-by-words")]).toEqual([[], []]);
    expect(await idsFor("approved-by-api")).toEqual(["w9"]);
  });

  test("is published by a later export if it was sent as pending, but not if it was rejected", async () => {
    expect([await idsFor("approved"), await idsFor("rejected")]).toEqual([["w4"], []]);
  });

  test("counts once and keeps its id, though the export gives it another time", async () => {
    expect(result.input.dropped["repeated review"]).toBe(2);
    expect(await idsFor("shifted")).toEqual(["w6"]);
  });

  test("leaves at once when it is deleted or marked as spam, though the export gave it no id", async () => {
    await post(
      review("deleted-at-once", { id: "w10" }),
      review("spam-at-once", { id: "w11", status: "spam" }),
      review("spam-without-id", { status: "spam" }),
    );
    await shop.engine.deleteReview({ id: "w10" });
    for (const name of ["deleted-at-once", "spam-at-once", "spam-without-id"]) {
      expect([await idsFor(name), (await shop.engine.history({ user: name })).total]).toEqual([[], 0]);
    }
  });

  test("replaces an exported one whose local time lies ahead", async () => {
    await post(review("ahead", { rating: 1 }));
    expect((await shop.engine.history({ user: "ahead" })).items).toMatchObject([{ rating: 1 }]);
  });

  test("goes by its last status in a batch", async () => {
    await post(review("batch", { id: "w12", status: "pending" }), review("batch", { id: "w12" }));
    expect(await idsFor("batch")).toEqual(["w12"]);
  });
});
