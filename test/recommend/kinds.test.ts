import { expect, it } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { mean, ndcgAtTen } from "../../indexer/numeric/statistics.js";
import { DAY_MS } from "../../plugin/rows/time.js";
import { idsOf, OPENING, plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";

/**
 * Each customer buys from one of 30 shelves and then browses another. Their next purchase is from the first with the
 * chance `loyalty`, and else from the second. The next purchases of the last 200 customers are hidden.
 */
function shelves(loyalty) {
  const random = seededRandom(1);
  const draw = (count) => Math.floor(random() * count);
  const [events, hidden] = [[], []];
  for (let n = 0; n < 1_500; n++) {
    const [user, bought, browsed] = [`u${n}`, draw(30), draw(30)];
    const day = n < 1_300 ? draw(100) : 100;
    const event = (type, item, later, minute = 0) => ({
      user,
      type,
      item,
      time: OPENING + (day + later) * DAY_MS + minute * 60_000,
    });
    const [first, second] = [draw(5), draw(5)];
    events.push(event("purchase", `${bought}-${first}`, 0));
    for (const step of [0, 1]) events.push(event("view", `${browsed}-${(second + step) % 5}`, 1, step));
    const next =
      random() < loyalty ? `${bought}-${(first + 1 + draw(4)) % 5}` : `${browsed}-${(second + 2 + draw(3)) % 5}`;
    (n < 1_300 ? events : hidden).push({ ...event("purchase", next, 3), shelves: { bought, browsed } });
  }
  return { events: events.map(({ shelves: _, ...event }) => event), hidden };
}

it("predicts purchases from views with purchases better than from either alone", async () => {
  const { events, hidden } = shelves(0.5);
  const ndcgFrom = async (...types) => {
    const { engine } = await openShop({ events: events.filter(({ type }) => types.includes(type)) });
    const lists = await Promise.all(hidden.map(({ user }) => engine.recommend({ user, explain: false })));
    return mean(lists.map((list, index) => ndcgAtTen(idsOf(list), [hidden[index].item])));
  };
  const [views, purchases, both] = [
    await ndcgFrom("view"),
    await ndcgFrom("purchase"),
    await ndcgFrom("view", "purchase"),
  ];
  expect(both).toBeGreaterThan(1.2 * Math.max(views, purchases));
});

it.each([
  [0.85, "bought"],
  [0.15, "browsed"],
])("learns that with a loyalty of %d the shelf that was %s says more", async (loyalty, source) => {
  const { events, hidden } = shelves(loyalty);
  const { engine } = await openShop({ events });
  const lists = await Promise.all(hidden.map(({ user }) => engine.recommend({ user, limit: 1, explain: false })));
  const agrees = lists.map((list, index) => Number(idsOf(list)[0].startsWith(`${hidden[index].shelves[source]}-`)));
  expect(mean(agrees)).toBeGreaterThan(0.85);
});

it("predicts the same ratings with orders as without", async () => {
  const { reviews, items } = plantedShop();
  const events = reviews.flatMap(({ user, item, time }, n) => [
    { user: `buyer-${n % 40}`, item, time },
    { user, item: items[n % items.length].id, time },
  ]);
  const pairs = reviews.slice(0, 100).map(({ user }, n) => ({ user, item: items[n % items.length].id }));
  const predicted = async (rows) => (await (await openShop(rows)).engine.predict({ pairs })).predictions;
  expect(await predicted({ reviews, items, events })).toEqual(await predicted({ reviews, items }));
});
