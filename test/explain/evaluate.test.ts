import { expect, test } from "vitest";
import { reviewAt } from "../../indexer/corpus/corpus.js";
import { compareQuotes } from "../../indexer/evaluate/quotes.js";
import { hideTenth } from "../../indexer/evaluate/ratings.js";
import { seededRandom } from "../../indexer/numeric/random.js";
import { readCorpus } from "../../indexer/sources/read.js";
import { openShop } from "../support/shop.js";

const PARTS = "lid spout handle cord base filter switch gauge hinge whistle".split(" ");

test("evaluate finds a user's quote nearer to their hidden review than anybody's quote or a random review", async () => {
  // Each user writes of one part alone, in words that are otherwise the same for all. Every item has every part.
  const reviews = Array.from({ length: 600 }, (_, n) => ({
    user: `user-${n % 60}`,
    item: `kettle-${Math.floor(n / 60)}`,
    rating: 4 + (n % 2),
    text: `The ${PARTS[n % 10]} on this kettle is excellent after ${n} days.`,
  }));
  const random = seededRandom(1);
  const split = hideTenth((await readCorpus({ reviews }, {})).corpus, random);
  const training = Array.from({ length: split.training.reviews.count }, (_, row) => reviewAt(split.training, row));
  const { engine } = await openShop({ reviews: training });

  const { cases, methods } = await compareQuotes(engine, split, random);
  const cosines = Object.fromEntries(methods.map(({ method, metrics }) => [method, metrics.cosine.value]));
  expect(cases).toBe(60);
  expect(cosines.Revector).toBeCloseTo(1);
  // By chance, a part is right one time in ten.
  expect(cosines["without the user"]).toBeLessThan(0.25);
  expect(cosines["random review"]).toBeGreaterThan(0);
  expect(cosines["random review"]).toBeLessThan(0.25);
});
