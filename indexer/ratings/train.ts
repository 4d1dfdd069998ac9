import { check } from "../../plugin/api/check.js";
import type { Manifest } from "../../plugin/generation/manifest.js";
import { WHOLE } from "../../plugin/generation/tables.js";
import { MARKS } from "../../plugin/kernels/shapes/ratings.js";
import { RATING_MODEL } from "../../plugin/ratings/model.js";
import type { Cutting } from "../../plugin/transrev/terms.js";
import { WORDS } from "../../plugin/transrev/terms.js";
import type { Corpus } from "../corpus.js";
import { seededRandom } from "../random.js";
import { byteLengthAt } from "../text/column.js";
import type { Trained, Training } from "../training.js";
import { examplesOf } from "../transrev/examples.js";
import { type TransRevOptions, transRevOptions } from "../transrev/options.js";
import { shrinkageOf } from "../transrev/settle.js";
import { termRows } from "../transrev/terms.js";
import { startingSettings, tune } from "../transrev/tune.js";
import { buildVocabulary, type Vocabulary } from "../transrev/vocabulary.js";
import { tuneBiasesOnSample } from "./biases.js";
import { type FittedBlend, fitBlend } from "./blend.js";
import { tuneFactors } from "./factors.js";
import { notesOn } from "./notes.js";
import { type Ratings, ratingsOf } from "./ratings.js";
import { refit } from "./refit.js";
import { fitSentiment, type Sentiment } from "./sentiment.js";
import { type Evidence, learnSides, outOfFold } from "./sides.js";
import { drawFolds, FEWEST_TO_VALIDATE, type Folds, foldsFor } from "./splits.js";

/** A tenth of the paper's cut-off, which reads held-out texts better. */
const LEAST_SHARE = 1e-4;
const BLEND_CASES = 60_000;

export interface TrainedRatings extends Trained {
  trainingCurve: Manifest["trainingCurve"];
  dimensions: number;
  /** h of each review, by row. */
  reviewVectors: Float32Array;
  /** The rating that each review's text reads as, or NaN without text. */
  sentiments: Float32Array;
  taste(user: number): Float32Array;
}

async function trainBlend(
  evidence: Evidence,
  folds: Folds,
  { withoutFold }: Sentiment,
  { workers }: Training,
): Promise<FittedBlend> {
  const cases = await Promise.all(
    withoutFold.map((readings, fold) =>
      workers.run("indexer/ratings/sides.js", outOfFold, { evidence, folds, fold, readings }),
    ),
  );
  return workers.run("indexer/ratings/blend.js", fitBlend, { ratings: evidence.ratings, folds: cases });
}

async function trainSentiment(
  vocabulary: Promise<Vocabulary>,
  { rating }: Ratings,
  folds: Folds,
  { seed, workers }: Training,
): Promise<Sentiment & { terms: string[]; cutting: Cutting }> {
  const { terms, cutting, starts, tokens } = await vocabulary;
  const job = { rating, texts: { starts, tokens }, terms: terms.length, folds, seed };
  return { ...(await workers.run("indexer/ratings/sentiment.js", fitSentiment, job)), terms, cutting };
}

/** A function of its own, so that the closure keeps nothing else of a training alive. */
function rowReader(rows: Float32Array, stride: number): (row: number) => Float32Array {
  return (row) => rows.subarray(row * stride, (row + 1) * stride);
}

export async function trainRatings(
  corpus: Corpus,
  training: Training,
  given: TransRevOptions = {},
  /** Called once the bulk of the work has been handed to the workers. */
  onLastStretch?: () => void,
): Promise<TrainedRatings> {
  const options = check(transRevOptions, given);
  const { seed, workers } = training;
  const { user, item, rating, time, title, text, count } = corpus.reviews;
  const ratings = ratingsOf(corpus);
  const validated = count >= FEWEST_TO_VALIDATE;

  training.progress("Tuning TransRev");
  const texts = { user, title, text, bigrams: options.bigrams ?? true, leastShare: LEAST_SHARE };
  const vocabularyOf = (apart: boolean): Promise<Vocabulary> =>
    workers.run("indexer/transrev/vocabulary.js", buildVocabulary, { ...texts, apart });
  const folds = drawFolds(count, validated ? foldsFor(count, BLEND_CASES) : 0, seededRandom(seed));
  const leads = vocabularyOf(false);
  // Unless there are both titles and bodies, TransRev's terms are all that there is to read.
  const hasBoth = [title, text].every((column) => user.some((_, row) => byteLengthAt(column, row) > 0));
  const [vocabulary, sentiment, biases] = await Promise.all([
    leads,
    trainSentiment(hasBoth ? vocabularyOf(true) : leads, ratings, folds, training),
    workers.run("indexer/ratings/biases.js", tuneBiasesOnSample, { ratings, seed }),
  ]);
  const { cutting, written } = vocabulary;
  const examples = examplesOf(ratings, vocabulary);
  const start = startingSettings(options, biases, count);
  const [tuned, candidates] = await Promise.all([
    validated ? tune(examples, start, options, training) : { settings: start, curve: [] },
    validated ? workers.run("indexer/ratings/factors.js", tuneFactors, { ratings, biases, seed }) : [],
  ]);

  training.progress("Training TransRev");
  const { readings, support } = sentiment;
  const job = {
    examples,
    reviews: { rating, time, title, text },
    written,
    sentiment: { readings, support },
    settings: tuned.settings,
    seed,
  };
  const { settings, regression, signals, expectations, ...read } = await workers.run(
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
  const evidence = {
    ratings,
    reviews,
    histories: read.histories,
    signals,
    shrinkage,
    regression,
    factors: candidates,
    seed,
  };
  const blending = validated ? trainBlend(evidence, folds, sentiment, training) : undefined;
  const factors = candidates.length > 0 && (await blending)?.leans ? candidates : [];
  const sides = workers.run("indexer/ratings/sides.js", learnSides, { ...evidence, factors });
  onLastStretch?.();
  const [fitted, { tastes, items }] = await Promise.all([blending, sides]);
  const blend = fitted?.blend;
  const model = {
    standard: ratings.standard,
    regression,
    items,
    blend,
    cutting,
    sentimentCutting: sentiment.cutting,
    expectations,
    shrinkage,
  };
  const weights = new Map(sentiment.terms.map((term, place) => [term, sentiment.weights[place]]));
  return {
    tables: { ...RATING_MODEL.fill([[WHOLE, model]]), ...WORDS.fill(termRows(vocabulary.terms, read.terms, weights)) },
    spaces: [],
    quality: fitted?.quality ?? [],
    settings: {
      transrev: { ...settings, ...cutting, terms: examples.words },
      blend: {
        used: blend !== undefined,
        penalties: fitted?.penalties,
        biasShrinkage: biases,
        factors,
        sentimentTerms: weights.size,
      },
    },
    notes: notesOn(corpus, { terms: weights.size, blend: blend !== undefined || factors.length > 0 }),
    trainingCurve: tuned.curve,
    dimensions: settings.dimensions,
    reviewVectors: read.reviewVectors,
    sentiments: read.sentiments,
    taste: rowReader(tastes, shrinkage.user.length + 1 + factors.length),
  };
}
