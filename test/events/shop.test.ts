import { describe, expect, test } from "vitest";
import { generateShop } from "../../cli/demo/shop.js";
import { evaluate } from "../../indexer/evaluate/evaluate.js";
import { hideLatestEvents } from "../../indexer/evaluate/events.js";
import { hideLastReviews } from "../../indexer/evaluate/ranking.js";
import { seededRandom } from "../../indexer/numeric/random.js";
import { indexRows } from "../../indexer/sources/formats/elasticsearch.js";
import { readCorpus } from "../../indexer/sources/read.js";
import { userRows } from "../../indexer/train/users/users.js";
import { openShop } from "../support/shop.js";
import { elasticsearchUrl, storesUnderTest } from "../support/stores.js";
import { at, readEvents } from "./read.js";

const shop = generateShop({ seed: 1, reviews: 1_500, bodyBytes: 0 });
const ndcg = ({ methods }) => Object.fromEntries(methods.map(({ method, metrics }) => [method, metrics["NDCG@10"]]));

test("a stored history holds the reviews, and the latest events of each sort, oldest first", async () => {
  const rows = (type, count, day) =>
    Array.from({ length: count }, (_, n) => ({ user: "u", item: n, type, time: at(day, n) }));
  const { corpus } = await readCorpus({
    reviews: [{ user: "u", item: "0", rating: 4, time: at(3) }],
    events: [...rows("view", 300, 5), ...rows("purchase", 1_001, 1)],
  });
  const [[, { items, types, ratings, reviews }]] = userRows(corpus, { authors: ["a"], idFingerprints: [0] });
  const entry = (index) => [corpus.items[items[index]].id, types[index], ratings[index]];
  expect([items.length, reviews]).toEqual([1_201, [0]]);
  expect([0, 1_000, 1_001].map(entry)).toEqual([
    ["1", 3, Number.NaN],
    ["0", 0, 4],
    ["100", 1, Number.NaN],
  ]);
});

describe("evaluate", () => {
  test("measures every list on events alone, beside popularity and a customer's favourites", async () => {
    const { comparisons, notes } = await evaluate({ events: shop.events });
    expect(comparisons.map(({ test }) => test)).toEqual(["next in a visit", "cart", "next order", "new items"]);
    for (const figures of comparisons.slice(0, 3).map(ndcg))
      expect(figures.Revector.low).toBeGreaterThan(figures.popularity.value);
    const { "own favourites": own, popularity } = ndcg(comparisons[2]);
    expect(own.value).toBeGreaterThan(popularity.value);
    expect(notes.join()).not.toMatch(/review/);
  });

  test("hides a review's purchase with it, and later reviews with later events", async () => {
    const { corpus } = await readCorpus(shop);
    const { cases } = hideLastReviews(corpus, seededRandom(1));
    expect(cases.filter(({ seen, relevant }) => seen.has(relevant[0]))).toEqual([]);
    expect(cases.length).toBeGreaterThan(100);
    const { reviews, events } = hideLatestEvents(corpus, seededRandom(1)).training;
    expect(Math.max(...reviews.time)).toBeLessThan(corpus.events.time.toSorted()[events.count]);
  });

  test("without times, hides each user's last purchase", async () => {
    const events = ["a b c", "c a b", "b c a"].flatMap((ids, user) => ids.split(" ").map((item) => ({ user, item })));
    const { training, tests } = hideLatestEvents((await readCorpus({ events })).corpus, seededRandom(1));
    expect(training.events.count).toBe(6);
    const asked = tests.at(-1).cases.map(({ call, relevant }) => `${call.user} ${training.items[relevant[0]].id}`);
    expect(asked.sort()).toEqual(["0 c", "1 b", "2 a"]);
  });

  test("has nothing to measure in a store of anonymous visits", async () => {
    const { settings } = await openShop({ events: ["a", "b"].map((item) => ({ item, type: "view", session: "1" })) });
    expect((await evaluate(settings)).comparisons).toEqual([]);
  });

  test.each(storesUnderTest)("finds orders and visits in the histories of the $name store", async (store) => {
    const { events } = generateShop({ seed: 2, reviews: 400 });
    const { settings } = await openShop({ events }, store);
    const { comparisons, input } = await evaluate(settings);
    const known = (await readEvents({ events })).events.filter(({ user }) => user);
    expect(input.sources.find(({ kind }) => kind === "events").kept).toBe(known.length);
    expect(comparisons.map(({ test }) => test)).toEqual(["next in a visit", "cart", "next order", "new items"]);
  });
});

describe.each(storesUnderTest)("on the $name store", (store) => {
  test("an erased customer's exported orders do not come back", async () => {
    const events = ["ann", "bo"].flatMap((user) =>
      ["a", "b"].map((item) => ({ user, item, order: user, time: at(1) })),
    );
    const { engine, republish } = await openShop({ events }, store);
    await engine.deleteUser({ user: "ann" });
    const { generation, input } = await republish({ events, force: true });
    expect([generation.counts.users, generation.counts.events, input.dropped]).toEqual([1, 2, { "erased user": 2 }]);
  });

  test("an order that came by API counts once when it is exported", async () => {
    const events = [{ user: "ann", item: "a", order: "1", time: at(1) }];
    const { engine, republish } = await openShop({ events }, store);
    const order = { user: "ann", item: "b", order: "2" };
    await engine.addEvents({ events: [order] });
    expect((await republish()).generation.counts.events).toBe(2);
    expect((await republish({ events: [...events, { ...order, time: at(2) }] })).generation.counts.events).toBe(2);
  });
});

if (elasticsearchUrl) {
  test("events are read from the shop's own index", async () => {
    const settings = storesUnderTest[1].fresh();
    const index = `${settings.indexPrefix}-clicks`;
    const documents = ["eu", "eu", "us"].map((shop, n) => ({
      "@timestamp": at(1, n),
      shop,
      user: { id: "ann" },
      event: { action: n ? "purchase" : "click" },
      product: { id: "a" },
    }));
    const body = documents.map((document) => `{"index":{}}\n${JSON.stringify(document)}\n`).join("");
    const headers = { "content-type": "application/x-ndjson" };
    await fetch(`${elasticsearchUrl}/${index}/_bulk?refresh=true`, { method: "POST", headers, body });
    const { events } = await readEvents({ events: indexRows(settings, { index, query: "shop:eu" }) });
    expect(events).toMatchObject([
      { type: "view", user: "ann", item: "a", time: at(1) },
      { type: "purchase", user: "ann" },
    ]);
  });
}
