import { beforeAll, describe, expect, test, vi } from "vitest";
import { withStore } from "../../plugin/stores/open.js";
import { idsOf, plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";
import { skipPurges } from "./purge.js";

skipPurges();

const HOUR_MS = 3_600_000;
const planted = plantedShop({ fans: 3 }).reviews;
const review = (name, fields = {}) => ({ user: name, item: name, rating: 4, text: `About ${name}`, ...fields });
/** As a shop in Tokyo writes it. */
const local = (hoursAgo) => new Date(Date.now() + (9 - hoursAgo) * HOUR_MS).toISOString().slice(0, 19);

describe.each(storesUnderTest)("later exports, on the $name store", (store) => {
  const anHourAgo = local(1);
  const stored = ["edited", "edited-no-id", "erased", "deleted-no-id", "withheld", "far-ahead"].map((name) =>
    review(name, { id: name.endsWith("no-id") ? "" : name, time: name === "far-ahead" ? "2099-01-01" : anHourAgo }),
  );
  const posted = [review("redacted", { id: "w1" }), review("redacted-no-id"), review("dropped", { id: "w2" })];
  const arrived = [
    review("redacted", { id: "w1", text: "Redacted" }),
    review("redacted-no-id", { id: "e1", text: "Redacted" }),
    review("stale", { id: "w3", text: "First version" }),
    review("approved", { id: "w4", status: "pending" }),
    review("erased", { item: "unseen", time: local(0.5) }),
  ];
  let shop;
  let answeredIds;
  const post = (...reviews) => shop.engine.addReviews({ reviews });
  const reviewsOf = async (item) => (await shop.engine.nearestReviews({ user: "x", item })).reviews;
  const textsOf = async (...items) => (await Promise.all(items.map(reviewsOf))).flat().map(({ text }) => text);
  const historyOf = async (user) => idsOf(await shop.engine.history({ user }));
  const publish = (...rows) => shop.republish({ reviews: [[...planted, ...rows]] });

  beforeAll(async () => {
    shop = await openShop({ reviews: [...planted, ...stored] }, store);
    answeredIds = (await post(...posted)).ids;
    await post(arrived[2], review("stale", { id: "w3", text: "Second version" }));
    await post(review("approved", { id: "w4", status: "pending" }), review("approved", { id: "w4" }));
    await post(review("withheld", { id: "withheld", status: "pending" }));
    for (const user of ["erased", "far-ahead"]) await shop.engine.deleteUser({ user });
    await shop.engine.deleteReview({ id: (await reviewsOf("deleted-no-id"))[0].id });
  });

  test("an edit by API is taken though the export's local time lies ahead of it", async () => {
    const edit = { text: "Edited", time: Date.now() };
    const answer = await post(review("edited", { id: "edited", ...edit }), review("edited-no-id", edit));
    expect(answer).toMatchObject({ accepted: 2, reasons: [] });
    expect(await textsOf("edited", "edited-no-id")).toEqual(["Edited", "Edited"]);
  });

  test("an unchanged row undoes no edit and no withholding, and nor does an earlier version", async () => {
    await publish(...stored, ...arrived, posted[2]);
    expect(await textsOf("approved")).toEqual(["About approved"]);
    expect(await textsOf("edited", "edited-no-id", "withheld", "stale")).toEqual([
      "Edited",
      "Edited",
      "Second version",
    ]);
  });

  test("a changed row replaces a posted review, which keeps its id", async () => {
    const shown = [...(await reviewsOf("redacted")), ...(await reviewsOf("redacted-no-id"))];
    expect(shown).toMatchObject(answeredIds.slice(0, 2).map((id) => ({ id, text: "Redacted" })));
  });

  test("a review with two ids is deleted at once by the export's too", async () => {
    await shop.engine.deleteReview({ id: "e1" });
    expect(await textsOf("redacted-no-id")).toEqual([]);
  });

  test("a row that existed at a deletion stays deleted whatever its date, though it is edited or moved", async () => {
    const histories = () => Promise.all(["erased", "far-ahead", "deleted-no-id"].map(historyOf));
    expect(await histories()).toEqual([[], [], []]);
    const [erased, deleted, farAhead] = [stored[2], stored[3], stored[5]];
    await publish({ ...erased, text: "Reworded" }, { ...deleted, time: local(-30) }, farAhead, ...arrived);
    expect(await histories()).toEqual([[], [], []]);
  });

  test("a posted review goes when the export that held it drops it", async () => {
    expect(await textsOf("dropped")).toEqual([]);
  });

  test("an export that lacks a row for once does not undo its edit or its withholding", async () => {
    await publish(...stored, ...arrived);
    expect(await textsOf("edited", "edited-no-id", "withheld")).toEqual(["Edited", "Edited"]);
  });

  test("an erased user's new review counts, but not an older one that no reindex has seen", async () => {
    const fresh = review("erased", { text: "Back again", time: local(0) });
    await publish(...stored, ...arrived, fresh, review("erased", { item: "archive", time: "2020-01-01" }));
    expect([await historyOf("erased"), await textsOf("erased")]).toEqual([["erased"], ["Back again"]]);
  });

  test("a review written just after an erasure counts at the first reindex, if its time has a zone", async () => {
    await shop.engine.deleteUser({ user: "prompt" });
    await publish(review("prompt", { time: new Date(Date.now() + 1000).toISOString() }));
    expect(await historyOf("prompt")).toEqual(["prompt"]);
  });
});

test.each(storesUnderTest)("an erased user's exported events stay out of the $name store", async (store) => {
  const event = (item, time) => ({ user: "leaver", item, time });
  const others = planted.map(({ user, item, time }) => ({ user, item, time }));
  const events = [...others, event("tea-1", local(1)), event("tea-2", "2099-01-01"), event("tea-3", "2020-01-01")];
  const { engine, republish } = await openShop({ events }, store);
  const history = async () => idsOf(await engine.history({ user: "leaver" }));
  expect(await history()).toHaveLength(3);
  await engine.deleteUser({ user: "leaver" });
  await engine.addEvents({ events: [event("bike-1", Date.now())] });
  events.push(event("tea-4", local(0.5)));
  await republish({ events });
  expect(await history()).toEqual(["bike-1"]);
  await republish({ events: [...events, event("bike-2", local(0))] });
  expect((await history()).sort()).toEqual(["bike-1", "bike-2"]);
});

test("guests who write the same words each count once, by API and in the export", async () => {
  const { engine, republish } = await openShop({ reviews: planted });
  const guests = [1, 2, 3].map((day) => ({ item: "mug", rating: 5, text: "Great", time: `2024-03-0${day}` }));
  await engine.addReviews({ reviews: guests.slice(0, 2).map((guest, n) => ({ ...guest, id: `w${n}` })) });
  const { generation } = await republish({ reviews: [...planted, ...guests] });
  expect(generation.counts.reviews).toBe(planted.length + 3);
});

describe.each(storesUnderTest)("a reindex that dies just before its switch, on the $name store", (store) => {
  test("is taken as published and rolled back", async () => {
    const rows = (price, text) => ({
      reviews: [...planted, review("mug", { id: "m1", text })],
      items: [{ id: "mug", title: "Mug", price }],
    });
    const { engine, settings, republish } = await openShop(rows(1, "One"), store);
    const write = async (price, text) => {
      await engine.putItem({ item: "mug", fields: { price } });
      await engine.addReviews({ reviews: [review("mug", { id: "m1", text })] });
    };
    const served = async () => [
      (await engine.item({ item: "mug" })).attributes.price,
      (await engine.nearestReviews({ user: "x", item: "mug" })).reviews[0].text,
    ];
    const stores = await withStore(settings, async (opened) => Object.getPrototypeOf(opened));
    const { lock } = stores;
    const die = async (next) => {
      vi.spyOn(stores, "lock").mockImplementationOnce(async function () {
        return Object.assign(await lock.call(this), { activate: () => Promise.reject(new Error("Killed")) });
      });
      await expect(republish(next)).rejects.toThrow("Killed");
      await engine.refresh();
    };

    await write(2, "Two");
    await die(rows(3, "Three"));
    expect(await served()).toEqual([2, "Two"]);
    await republish(rows(3, "Three"));
    expect(await served()).toEqual([3, "Three"]);

    await write(4, "Four");
    await die(rows(5, "Five"));
    await write(6, "Six");
    await republish(rows(5, "Five"));
    expect(await served()).toEqual([6, "Six"]);
  });
});
