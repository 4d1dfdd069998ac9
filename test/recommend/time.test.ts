import { expect, it } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { holdOut, planHoldouts } from "../../indexer/train/recommend/holdouts.js";
import { arrange, without } from "../../indexer/train/recommend/interactions.js";
import { findTrends, trendOn } from "../../indexer/train/recommend/trends.js";
import { DAY_MS } from "../../plugin/rows/time.js";
import { INTERACTION } from "../../plugin/users/history.js";

const random = seededRandom(1);
const rows = Array.from({ length: 600 }, (_, row) => row);
const logOf = (typeOf) => ({
  ...{ userCount: 150, sessionCount: 0, orderCount: 0, itemCount: 80, middle: 3, reach: 2 },
  mentions: new Int32Array(80),
  user: Int32Array.from(rows, (row) => row % 150),
  session: new Int32Array(600).fill(-1),
  order: new Int32Array(600).fill(-1),
  item: Int32Array.from(rows, (row) => 20 * Math.floor(row / 150) + Math.floor(20 * random())),
  type: Uint8Array.from(rows, typeOf),
  rating: Float64Array.from(rows, (row) =>
    typeOf(row) === INTERACTION.review ? 1 + Math.floor(5 * random()) : Number.NaN,
  ),
  time: Float64Array.from(rows, () => Math.floor(60 * random()) * DAY_MS),
});
const interactions = arrange(logOf(() => INTERACTION.review));

it("gives a day the trend that it had before any later review was written", () => {
  const upToThen = without(
    interactions,
    Uint8Array.from(interactions.day, (day) => Number(day > 30)),
  );
  const trend = trendOn(findTrends(interactions), 30);
  expect(trend.items.length).toBeGreaterThan(10);
  expect(trend).toEqual(trendOn(findTrends(upToThen), 30));
});

it.each([
  ["reviews", () => INTERACTION.review, ["last", "earlier", "later"]],
  ["reviews and events", (row) => row % 4, ["last", "earlier", "later", "return", "visit"]],
])("asks a shop of %s only for liked rows that are hidden, and tells it nothing later", (_, typeOf, kinds) => {
  const shop = arrange(logOf(typeOf));
  const met = new Set();
  for (const plan of planHoldouts(shop, random)) {
    const { hidden, cases } = holdOut(shop, plan, random);
    for (const { kind, rows: told, wanted } of cases) {
      met.add(kind);
      for (const row of wanted.flatMap((group) => group.rows)) {
        expect(hidden[row]).toBe(1);
        expect(shop.rating[row] < 3).toBe(false);
        expect(told.filter((own) => own === row || shop.time[own] > shop.time[row])).toEqual([]);
      }
    }
  }
  expect(met).toEqual(new Set(kinds));
});
