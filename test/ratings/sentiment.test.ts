import { expect, test } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { drawFolds } from "../../indexer/train/ratings/baseline/splits.js";
import { fitSentiment } from "../../indexer/train/ratings/sentiment.js";
import { EMPTY_PROFILE } from "../../plugin/users/history.js";
import { meanSquaredError, plantedRatings, train } from "./trained.js";

const BLAME = ["terrible", "not good", "bad", "broke at once"];
const PRAISE = ["excellent", "not bad", "good", "love it"];

/** Item 0 always gets a 1 and item 1 a 5, so biases alone explain every rating. */
function twoItems(count, write) {
  const random = seededRandom(1);
  return Array.from({ length: count }, (_, user) => {
    const item = user % 2;
    return { user, item, rating: 1 + 4 * item, ...write([BLAME, PRAISE][item][Math.floor(4 * random())], item) };
  });
}

test.each([
  ["titles", (title) => ({ title })],
  ["bodies", (phrase) => ({ text: `I have had this for a week and it is ${phrase} if you ask me` })],
  ["bodies under stock titles", (text, item) => ({ title: ["One Star", "Five Stars"][item], text })],
])(
  "where the item decides the rating, %s still read rightly and a bad item's reviews are nearest",
  async (_, write) => {
    const rows = twoItems(30_000, write);
    const { reads, rater, trained } = await train(rows);
    expect(await reads("terrible")).toBeLessThan(2);
    expect(await reads("excellent")).toBeGreaterThan(4);
    expect(await reads("not bad")).toBeGreaterThan((await reads("not good")) + 1);
    for (const item of [0, 1]) {
      const expected = rater.expectedReview(EMPTY_PROFILE, item);
      const distanceTo = (row) =>
        Math.hypot(...expected.map((value, at) => value - trained.reviewVectors[16 * row + at]));
      const nearest = [...Array(200).keys()].sort((a, b) => distanceTo(a) - distanceTo(b)).slice(0, 100);
      expect(nearest.filter((row) => rows[row].item !== item)).toEqual([]);
    }
  },
);

test("a word said many times over does not throw the reading off", async () => {
  const { reads } = await train(twoItems(400, (phrase) => ({ title: "review", text: `${phrase} `.repeat(200) })));
  expect(await reads("terrible")).toBeLessThan(2);
  expect(await reads("excellent")).toBeGreaterThan(4);
});

test("a review with a title and a body reads the same in training and when it is served", async () => {
  const rows = plantedRatings().rows.map((row, index, all) => ({ ...row, text: all.at(-index).title }));
  const { rater, trained } = await train(rows);
  expect((await rater.read(rows)).map(({ rating }) => expect.closeTo(rating, 4))).toEqual([...trained.sentiments]);
});

test("what a fold's ratings are changes no reading that is made without that fold", () => {
  const random = seededRandom(1);
  const texts = {
    starts: Uint32Array.from({ length: 301 }, (_, text) => 3 * text),
    tokens: Uint16Array.from({ length: 900 }, () => 40 * random()),
  };
  const folds = drawFolds(300, 10, random);
  const rating = Float32Array.from({ length: 300 }, random);
  const [before, after] = [rating, rating.map((value, row) => (folds.of[row] === 7 ? -3 : value))].map((own) =>
    fitSentiment({ rating: own, texts, terms: 40, folds, seed: 1 }),
  );
  expect(after.withoutFold[7]).toEqual(before.withoutFold[7]);
  expect(after.withoutFold[6]).not.toEqual(before.withoutFold[6]);
});

test("what reviews say of an item betters the prediction where its few ratings are noisy", async () => {
  const random = seededRandom(1);
  const all = Array.from({ length: 6_000 }, (_, user) => {
    const item = user % 1_000;
    const rating = 2 + 2 * (item % 2) + Math.round(4 * random() - 2);
    return {
      user,
      item,
      rating: Math.min(5, Math.max(1, rating)),
      title: "review",
      text: ["flimsy", "solid"][item % 2],
    };
  });
  const [rows, hidden] = [all.slice(0, 3_000), all.slice(3_000).map((row) => ({ ...row, user: -1 }))];
  const [read, unread] = await Promise.all(
    [rows, rows.map((row) => ({ ...row, text: "" }))].map(async (own) => (await train(own)).predict(hidden)),
  );
  expect(meanSquaredError(read, hidden)).toBeLessThan(0.9 * meanSquaredError(unread, hidden));
});
