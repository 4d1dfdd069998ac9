import type { Manifest } from "../../plugin/generation/manifest.js";
import { WHOLE } from "../../plugin/generation/tables.js";
import { MARKS } from "../../plugin/ratings/marks.js";
import { RATING_MODEL } from "../../plugin/ratings/model.js";
import { WORDS } from "../../plugin/transrev/terms.js";
import type { Corpus } from "../corpus.js";
import type { Trained, Training } from "../training.js";
import { examplesOf } from "../transrev/examples.js";
import { shrinkageOf } from "../transrev/settle.js";
import { termRows } from "../transrev/terms.js";
import { startingSettings, type TransRevOptions, tune } from "../transrev/tune.js";
import { buildVocabulary } from "../transrev/vocabulary.js";
import { tuneBiasesOnSample } from "./biases.js";
import { type FittedBlend, fitBlend } from "./blend.js";
import { notesOn } from "./notes.js";
import { ratingsOf } from "./ratings.js";
import { refit } from "./refit.js";
import { type Evidence, learnSides, outOfFold } from "./sides.js";
import { FEWEST_TO_VALIDATE, foldsFor } from "./splits.js";

export type { TransRevOptions };

/** A tenth of the paper's cut-off, which reads held-out texts better. */
const LEAST_SHARE = 1e-4;
const BLEND_CASES = 150_000;

export interface TrainedRatings extends Trained {
  trainingCurve: Manifest["trainingCurve"];
  dimensions: number;
  /** h of each review, by row. */
  reviewVectors: Float32Array;
  /** The rating that each review's text reads as, or NaN without text. */
  sentiments: Float32Array;
  taste(user: number): Float32Array;
}

async function trainBlend(evidence: Evidence, { seed, workers }: Training): Promise<FittedBlend> {
  const { ratings } = evidence;
  const folds = await Promise.all(
    Array.from({ length: foldsFor(ratings.user.length, BLEND_CASES) }, (_, fold) =>
      workers.run("indexer/ratings/sides.js", outOfFold, { evidence, fold, seed }),
    ),
  );
  return workers.run("indexer/ratings/blend.js", fitBlend, { ratings, folds });
}

/** A function of its own, so that the closure keeps nothing else of a training alive. */
function rowReader(rows: Float32Array, stride: number): (row: number) => Float32Array {
  return (row) => rows.subarray(row * stride, (row + 1) * stride);
}

export async function trainRatings(
  corpus: Corpus,
  training: Training,
  options: TransRevOptions = {},
): Promise<TrainedRatings> {
  const { seed, workers } = training;
  const { user, item, rating, time, title, text, count } = corpus.reviews;
  const ratings = ratingsOf(corpus);
  const validated = count >= FEWEST_TO_VALIDATE;

  training.progress("Tuning TransRev");
  const texts = { user, title, text, bigrams: options.bigrams ?? true, leastShare: LEAST_SHARE };
  const [vocabulary, biases] = await Promise.all([
    workers.run("indexer/transrev/vocabulary.js", buildVocabulary, texts),
    workers.run("indexer/ratings/biases.js", tuneBiasesOnSample, { ratings, seed }),
  ]);
  const { cutting, written } = vocabulary;
  const examples = examplesOf(ratings, vocabulary);
  const start = startingSettings(options, biases, count);
  const tuned = validated ? await tune(examples, start, options, training) : { settings: start, curve: [] };

  training.progress("Training TransRev");
  const job = { examples, reviews: { rating, time, title, text }, written, settings: tuned.settings, seed };
  const { settings, regression, signals, expectation, ...read } = await workers.run(
    "indexer/ratings/refit.js",
    refit,
    job,
  );

  training.progress("Blending ratings");
  const own = shrinkageOf(settings);
  const shrinkage = {
    user: [...own.user, ...Array(MARKS).fill(biases.user)],
    item: [...own.item, ...Array(MARKS).fill(biases.item)],
  };
  const reviews = { user, item, rating, time };
  const evidence = { ratings, reviews, histories: read.histories, signals, shrinkage, regression };
  const [fitted, { tastes, items }] = await Promise.all([
    validated ? trainBlend(evidence, training) : undefined,
    workers.run("indexer/ratings/sides.js", learnSides, evidence),
  ]);
  const blend = fitted?.blend;
  const model = { standard: ratings.standard, regression, items, blend, cutting, expectation, shrinkage };
  return {
    tables: { ...RATING_MODEL.fill([[WHOLE, model]]), ...WORDS.fill(termRows(vocabulary.terms, read.terms)) },
    spaces: [],
    quality: fitted?.quality ?? [],
    settings: {
      transrev: { ...settings, ...cutting, terms: examples.words },
      blend: { used: blend !== undefined, penalties: fitted?.penalties, biasShrinkage: biases },
    },
    notes: notesOn(corpus, { terms: examples.words, blend: blend !== undefined }),
    trainingCurve: tuned.curve,
    dimensions: settings.dimensions,
    reviewVectors: read.reviewVectors,
    sentiments: read.sentiments,
    taste: rowReader(tastes, shrinkage.user.length + 1),
  };
}
