import type { Manifest } from "../../plugin/generation/manifest.js";
import { WHOLE } from "../../plugin/generation/tables.js";
import { RATING_MODEL } from "../../plugin/ratings/model.js";
import { onScale } from "../../plugin/ratings/standard.js";
import { WORDS } from "../../plugin/transrev/terms.js";
import type { Corpus } from "../corpus.js";
import { seededRandom } from "../random.js";
import { figure } from "../statistics.js";
import type { Trained, Training } from "../training.js";
import { refit } from "../transrev/refit.js";
import { shrinkageOf } from "../transrev/settle.js";
import { termRows } from "../transrev/terms.js";
import { runTrial, startingSettings, type TransRevOptions, tune } from "../transrev/tune.js";
import { buildVocabulary } from "../transrev/vocabulary.js";
import { BASELINE, fitBiases, tuneBiasesOnSample } from "./biases.js";
import { ratingsOf, squaredErrors } from "./ratings.js";
import { FEWEST_TO_VALIDATE, foldOf, sampleRows } from "./splits.js";

export type { TransRevOptions };

export interface TrainedRatings extends Trained {
  trainingCurve: Manifest["trainingCurve"];
  dimensions: number;
  /** h of each review, by row. */
  reviewVectors: Float32Array;
  /** The rating that each review's text reads as, or NaN without text. */
  sentiments: Float32Array;
  taste(user: number): Float32Array;
}

export async function trainRatings(
  corpus: Corpus,
  training: Training,
  options: TransRevOptions = {},
): Promise<TrainedRatings> {
  const { seed, workers } = training;
  const ratings = ratingsOf(corpus);
  const { title, text, count } = corpus.reviews;
  const texts = { user: ratings.user, title, text, bigrams: options.bigrams ?? true, leastShare: 1e-4 };
  const [{ cutting, terms, starts, tokens, written }, biases] = await Promise.all([
    workers.run("indexer/transrev/vocabulary.js", buildVocabulary, texts),
    workers.run("indexer/ratings/biases.js", tuneBiasesOnSample, { ratings, seed }),
  ]);
  const examples = { ...ratings, words: terms.length, longest: 2 * cutting.maxWords, starts, tokens };
  const start = startingSettings(options, biases);
  const split = foldOf(sampleRows(ratings, 100_000, seededRandom(seed)), 0);
  training.progress("tuning TransRev");
  const trial =
    count < FEWEST_TO_VALIDATE
      ? undefined
      : await tune(start, options, (settings) =>
          workers.run("indexer/transrev/tune.js", runTrial, { examples, ...split, settings, seed }),
        );
  const model = await workers.run("indexer/transrev/refit.js", refit, {
    examples,
    settings: trial?.settings ?? start,
    seed,
  });
  const { dimensions } = start;
  const width = dimensions + 1;
  const reviewVectors = new Float32Array(count * dimensions);
  const sentiments = new Float32Array(count);
  const reviewed = new Uint8Array(ratings.items);
  for (let row = 0; row < count; row++) {
    reviewVectors.set(model.signals.subarray(row * width, row * width + dimensions), row * dimensions);
    sentiments[row] = written[row]
      ? onScale(ratings.standard, ratings.rating[row] - model.signals[row * width + dimensions])
      : Number.NaN;
    reviewed[ratings.item[row]] = 1;
  }
  const stored = {
    standard: ratings.standard,
    cutting,
    regression: model.regression,
    shrinkage: shrinkageOf(model.settings),
    items: model.effects.item,
    reviewed,
  };
  const baseline = squaredErrors(ratings, split.held, fitBiases(ratings, split.training, biases));
  return {
    tables: { ...RATING_MODEL.fill([[WHOLE, stored]]), ...WORDS.fill(termRows(examples, terms, model.words)) },
    spaces: [],
    quality: trial
      ? [figure({ task: "ratings", metric: "MSE", baseline: BASELINE }, trial.predictionErrors, baseline)]
      : [],
    settings: { transrev: model.settings },
    notes: [],
    trainingCurve: trial?.curve ?? [],
    dimensions,
    reviewVectors,
    sentiments,
    taste: (user) => model.effects.user.slice(user * width, (user + 1) * width),
  };
}
