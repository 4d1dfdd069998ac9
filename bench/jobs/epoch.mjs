import { join } from "node:path";
import { permutation, seededRandom } from "../../dist/indexer/numeric/random.js";
import { readCorpus } from "../../dist/indexer/sources/read.js";
import { ratingsOf } from "../../dist/indexer/train/ratings/baseline/ratings.js";
import { Descent } from "../../dist/indexer/train/ratings/transrev/descent.js";
import { examplesOf } from "../../dist/indexer/train/ratings/transrev/examples.js";
import { ratesAt } from "../../dist/indexer/train/ratings/transrev/fit.js";
import { startingSettings } from "../../dist/indexer/train/ratings/transrev/tune.js";
import { buildVocabulary } from "../../dist/indexer/train/ratings/transrev/vocabulary.js";
import { timeCalls } from "../timing.mjs";

/** Times TransRev's epochs on one thread: 16 dimensions, with words and bigrams as a reindex has them. */
export default async function epoch({ folder, seconds }) {
  const { corpus } = await readCorpus({ reviews: [join(folder, "reviews.jsonl")] });
  const { user, title, text, count } = corpus.reviews;
  const vocabulary = buildVocabulary({ user, title, text, bigrams: true, leastShare: 1e-4 });
  const examples = examplesOf(ratingsOf(corpus), vocabulary);
  const settings = startingSettings({ dimensions: 16 }, { user: 4, item: 4 });
  const random = seededRandom(1);
  const descent = new Descent(examples, permutation(count, random), settings, random);
  const timing = await timeCalls((turn) => {
    if (!Number.isFinite(descent.epoch(ratesAt(turn, count, settings.learningRate)))) throw new Error("It diverged.");
  }, seconds);
  return { ...timing, terms: examples.starts[count] / count };
}
