import { describe, expect, test } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { tunedBiases } from "../../indexer/train/ratings/baseline/biases.js";
import { corpusOf, meanSquaredError, plantedRatings, train } from "./trained.js";

/** Even users love even items and hate odd ones, and odd users the reverse. */
function checkerboard(users, items, shown) {
  const random = seededRandom(1);
  const [rows, hidden] = [[], []];
  for (let user = 0; user < users; user++) {
    for (let item = 0; item < items; item++) {
      const loved = (user + item) % 2 === 0;
      const cell = { user, item, rating: loved ? 5 : 1, title: loved ? "love it" : "terrible" };
      (random() < shown ? rows : hidden).push(cell);
    }
  }
  return { rows, hidden: hidden.filter(() => random() < 500 / hidden.length) };
}

describe.each([
  [16, 16, 0.85],
  [200, 40, 0.5],
  [600, 400, 0.04],
])("%d users of two opposite tastes, %d items and a share of %d of the cells", (users, items, shown) => {
  const { rows, hidden } = checkerboard(users, items, shown);

  test("the default rating gets the hidden cells right, where biases and TransRev alone only guess", async () => {
    const { predict, trained } = await train(rows);
    const predicted = await predict(hidden);
    const biases = tunedBiases(corpusOf(rows), 1);
    const guessed = hidden.map(({ user, item }) => biases(user, item));
    expect(hidden.filter(({ rating }, index) => rating > 3 !== predicted[index] > 3)).toEqual([]);
    expect(meanSquaredError(predicted, hidden)).toBeLessThan(0.3);
    expect(trained.quality[0].value).toBeLessThan(0.5);
    expect(meanSquaredError(guessed, hidden)).toBeGreaterThan(3.8);
    expect(meanSquaredError(await predict(hidden, "transrev"), hidden)).toBeLessThan(
      1.1 * meanSquaredError(guessed, hidden),
    );
  });
});

test("live ratings put a newcomer on their side of the board, as training would", async () => {
  const { rater, trained, reviewsOf } = await train(checkerboard(200, 40, 0.5).rows);
  const [items, ratings] = [
    [0, 1, 2, 3, 999],
    [1, 5, 1, 5, 3],
  ];
  const taste = await rater.foldIn(items.map((item, at) => ({ item, rating: ratings[at], title: "", text: "" })));
  const rate = (item) => rater.rate({ items, ratings, times: [], taste }, item);
  expect(rate(10)).toBeLessThan(2.2);
  expect(rate(11)).toBeGreaterThan(3.8);
  expect(rate(999)).toBeCloseTo(3, 0);
  expect([...(await rater.foldIn(reviewsOf(7)))]).toEqual(Array.from(trained.taste(7), (at) => expect.closeTo(at, 4)));
});

test.each([
  ["users differ only in generosity", 0],
  ["the links between items say it better", 1.5],
])("no axis of taste is kept where %s", async (_, loyalty) => {
  const { trained } = await train(plantedRatings({ loyalty }).rows);
  expect(trained.settings.blend.factors).toEqual([]);
});
