import { expect, it } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { holdouts } from "../../indexer/train/recommend/holdouts.js";
import { arrange, without } from "../../indexer/train/recommend/interactions.js";
import { findTrends, trendOn } from "../../indexer/train/recommend/trends.js";
import { DAY_MS } from "../../plugin/rows/time.js";

const random = seededRandom(1);
const rows = Array.from({ length: 600 }, (_, row) => row);
const interactions = arrange({
  userCount: 150,
  itemCount: 80,
  middle: 3,
  reach: 2,
  mentions: new Int32Array(80),
  user: Int32Array.from(rows, (row) => row % 150),
  item: Int32Array.from(rows, (row) => 20 * Math.floor(row / 150) + Math.floor(20 * random())),
  rating: Float64Array.from(rows, () => 1 + Math.floor(5 * random())),
  time: Float64Array.from(rows, () => Math.floor(60 * random()) * DAY_MS),
});

it("gives a day the trend that it had before any later review was written", () => {
  const upToThen = without(
    interactions,
    Uint8Array.from(interactions.day, (day) => Number(day > 30)),
  );
  const trend = trendOn(findTrends(interactions), 30);
  expect(trend.items.length).toBeGreaterThan(10);
  expect(trend).toEqual(trendOn(findTrends(upToThen), 30));
});

it("learns only from liked reviews that are hidden, along with all that their author wrote later", () => {
  const all = [...holdouts(interactions, random)];
  expect(new Set(all.map(({ kind }) => kind))).toEqual(new Set(["next", "earlier", "later"]));
  for (const { hidden, wanted } of all) {
    for (const [user, items] of wanted) {
      const [start, end] = [interactions.starts[user], interactions.starts[user + 1]];
      expect(hidden.subarray(start, end)).toContain(0);
      for (const item of items) {
        const review = interactions.item.indexOf(item, start);
        expect(interactions.rating[review]).toBeGreaterThanOrEqual(3);
        for (let row = review; row < end; row++)
          if (row === review || interactions.day[row] > interactions.day[review]) expect(hidden[row]).toBe(1);
      }
    }
  }
});
