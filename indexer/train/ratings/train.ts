import { check } from "../../../plugin/api/check.js";
import { rowOf } from "../../../plugin/numeric/vectors.js";
import { REVIEW_FEATURES } from "../../../plugin/ratings/kernel-constants.js";
import { RATING_MODEL } from "../../../plugin/ratings/model.js";
import { type NgramOptions, WORDS } from "../../../plugin/ratings/transrev/words.js";
import type { Manifest } from "../../../plugin/stores/contract/manifest.js";
import type { Corpus } from "../../corpus/corpus.js";
import { byteLengthAt } from "../../corpus/text-column.js";
import { seededRandom } from "../../numeric/random.js";
import type { Trained, Training } from "../shared/training.js";
import { tuneBiasesOnSampleTask } from "./baseline/biases.js";
import { byReviewNumber, type RatedPart, ratedPart } from "./baseline/rated.js";
import { type Ratings, ratingsOf } from "./baseline/ratings.js";
import { drawFolds, FEWEST_TO_VALIDATE, type Folds, foldsFor } from "./baseline/splits.js";
import { type FittedBlend, fitBlendTask } from "./blend/blend.js";
import { tuneFactorsTask } from "./blend/factors.js";
import { learnUsersAndItemsTask, outOfFoldTask, type RatingDataset } from "./blend/users-and-items.js";
import { refitTask } from "./refit.js";
import { fitSentimentTask, type Sentiment } from "./sentiment.js";
import { examplesOf } from "./transrev/examples.js";
import { shrinkageOf } from "./transrev/least-squares.js";
import { type TransRevOptions, transRevOptions } from "./transrev/options.js";
import { startingSettings, tune } from "./transrev/tune.js";
import { buildVocabularyTask, type Vocabulary } from "./transrev/vocabulary.js";
import { termRows } from "./transrev/words.js";

/** A tenth of the paper's cut-off, which reads held-out texts better. */
const LEAST_SHARE = 1e-4;
const BLEND_CASES = 60_000;

export interface TrainedRatings extends Trained {
  trainingCurve: Manifest["trainingCurve"];
  dimensions: number;
  /** h of each review, by row. */
  reviewVectors: Float32Array;
  /** The rating that each review's text reads as, or NaN without text or a rating. */
  sentiments: Float32Array;
  /** Undefined for a user who has rated nothing. */
  taste(user: number): Float32Array | undefined;
}

async function trainBlend(
  dataset: RatingDataset,
  folds: Folds,
  { withoutFold }: Sentiment,
  { workers }: Training,
): Promise<FittedBlend> {
  const cases = await Promise.all(
    withoutFold.map((readings, fold) => workers.run(outOfFoldTask, { dataset, folds, fold, readings })),
  );
  return workers.run(fitBlendTask, { ratings: dataset.ratings, folds: cases });
}

async function trainSentiment(
  vocabulary: Promise<Vocabulary>,
  { rating }: Ratings,
  folds: Folds,
  { seed, workers }: Training,
): Promise<Sentiment & { terms: string[]; ngramOptions: NgramOptions }> {
  const { terms, ngramOptions, starts, tokens } = await vocabulary;
  const job = { rating, texts: { starts, tokens }, terms: terms.length, folds, seed };
  return { ...(await workers.run(fitSentimentTask, job)), terms, ngramOptions };
}

/** A function of its own, so that the closure keeps nothing else of a training alive. */
function tasteReader(tastes: Float32Array, userNumbers: Int32Array, width: number): TrainedRatings["taste"] {
  return (user) => (userNumbers[user] < 0 ? undefined : rowOf(tastes, width, userNumbers[user]));
}

/** Undefined where no review has a rating. */
export async function trainRatings(
  corpus: Corpus,
  training: Training,
  given: TransRevOptions = {},
): Promise<TrainedRatings | undefined> {
  const options = check(transRevOptions, given);
  const { seed, workers } = training;
  const rated = ratedPart(corpus);
  const { user, item, rating, time, title, text, count } = rated.reviews;
  if (count === 0) return undefined;
  const ratings = ratingsOf(rated);
  const validated = count >= FEWEST_TO_VALIDATE;

  training.progress("Tuning TransRev");
  const texts = { user, title, text, bigrams: options.bigrams ?? true, leastShare: LEAST_SHARE };
  const vocabularyOf = (separate: boolean): Promise<Vocabulary> =>
    workers.run(buildVocabularyTask, { ...texts, separate });
  const folds = drawFolds(count, validated ? foldsFor(count, BLEND_CASES) : 0, seededRandom(seed));
  const leads = vocabularyOf(false);
  // Unless there are both titles and bodies, TransRev's terms are all that there is to read.
  const hasBoth = [title, text].every((column) => user.some((_, row) => byteLengthAt(column, row) > 0));
  const [vocabulary, sentiment, biases] = await Promise.all([
    leads,
    trainSentiment(hasBoth ? vocabularyOf(true) : leads, ratings, folds, training),
    workers.run(tuneBiasesOnSampleTask, { ratings, seed }),
  ]);
  const { ngramOptions, hasWords } = vocabulary;
  const examples = examplesOf(ratings, vocabulary);
  const start = startingSettings(options, biases, count);
  const [tuned, candidates] = await Promise.all([
    validated ? tune(examples, start, options, training) : { settings: start, curve: [] },
    validated ? workers.run(tuneFactorsTask, { ratings, biases, seed }) : [],
  ]);

  training.progress("Training TransRev");
  const { readings, support } = sentiment;
  const job = {
    examples,
    reviews: { rating, time, title, text },
    hasWords,
    sentiment: { readings, support },
    settings: tuned.settings,
    seed,
  };
  const { settings, regression, targets, lines, ...read } = await workers.run(refitTask, job);

  training.progress("Blending ratings");
  const own = shrinkageOf(settings);
  const shrinkage = {
    user: [...own.user, ...Array(REVIEW_FEATURES).fill(biases.user)],
    item: [...own.item, ...Array(REVIEW_FEATURES).fill(biases.item)],
  };
  const reviews = { user, item, rating, time };
  const dataset = {
    ratings,
    reviews,
    histories: read.histories,
    targets,
    shrinkage,
    regression,
    factors: candidates,
    seed,
  };
  const blending = validated ? trainBlend(dataset, folds, sentiment, training) : undefined;
  const factors = candidates.length > 0 && (await blending)?.usesFactors ? candidates : [];
  const usersAndItems = workers.run(learnUsersAndItemsTask, { ...dataset, factors });
  const [fitted, { tastes, items }] = await Promise.all([blending, usersAndItems]);
  const blend = fitted?.blend;
  const model = {
    scaler: ratings.scaler,
    regression,
    items,
    blend,
    ngramOptions,
    sentimentNgramOptions: sentiment.ngramOptions,
    lines,
    shrinkage,
  };
  const weights = new Map(sentiment.terms.map((term, index) => [term, sentiment.weights[index]]));
  return {
    tables: {
      ...RATING_MODEL.single(model),
      ...WORDS.fill(termRows(vocabulary.terms, read.terms, weights, rated.numbers)),
    },
    spaces: [],
    quality: fitted?.quality ?? [],
    settings: {
      transrev: { ...settings, ...ngramOptions, terms: examples.words },
      blend: {
        used: blend !== undefined,
        penalties: fitted?.penalties,
        biasShrinkage: biases,
        factors,
        sentimentTerms: weights.size,
      },
    },
    notes: notesOn(rated, { terms: weights.size, blend: blend !== undefined || factors.length > 0 }),
    trainingCurve: tuned.curve,
    dimensions: settings.dimensions,
    reviewVectors: byReviewNumber(rated, corpus.reviews.count, read.reviewVectors, 0),
    sentiments: byReviewNumber(rated, corpus.reviews.count, read.sentiments, Number.NaN),
    taste: tasteReader(tastes, rated.userNumbers, shrinkage.user.length + 1 + factors.length),
  };
}

/** What these reviews could not teach the rating models. */
function notesOn({ reviews, users }: RatedPart, learned: { terms: number; blend: boolean }): string[] {
  const few = reviews.count < FEWEST_TO_VALIDATE;
  const equal = reviews.rating.every((rating) => rating === reviews.rating[0]);
  const notes: [applies: boolean, note: string][] = [
    [
      few,
      `Fewer than ${FEWEST_TO_VALIDATE} reviews are too few to validate on, so the rating model has default settings.`,
    ],
    [equal, `All ratings are equal, so every prediction is ${reviews.rating[0]}.`],
    [users.length === 0, "No review has a user, so an item's predicted rating is the same for everybody."],
    [learned.terms === 0, "The reviews have no text to learn words from, so nothing can be quoted."],
    [
      !few && !equal && !learned.blend,
      "No other signal helped on held-out ratings, so the default model is TransRev alone.",
    ],
  ];
  return notes.filter(([applies]) => applies).map(([, note]) => note);
}
