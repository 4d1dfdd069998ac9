import type { RowGroups } from "../../../plugin/numeric/groups.js";
import { REVIEW_FEATURES } from "../../../plugin/ratings/kernel-constants.js";
import { type Line, residualise, writeReviewFeatures } from "../../../plugin/ratings/review-features.js";
import { onScale } from "../../../plugin/ratings/scaler.js";
import { mixReadings } from "../../../plugin/ratings/sentiment.js";
import type { Regression } from "../../../plugin/ratings/transrev/regressor.js";
import { histories, type Reviews } from "../../corpus/corpus.js";
import { byteLengthAt } from "../../corpus/text-column.js";
import { permutation, seededRandom } from "../../numeric/random.js";
import { sharedArray } from "../../numeric/shared-arrays.js";
import { defineTask } from "../../workers/task.js";
import { fitLine } from "./blend/ridge.js";
import type { Sentiment } from "./sentiment.js";
import type { Examples } from "./transrev/examples.js";
import { fit, type Settings } from "./transrev/fit.js";
import { targetsOf } from "./transrev/least-squares.js";
import { type TermColumns, termColumns } from "./transrev/words.js";

export interface Refit {
  examples: Examples;
  reviews: Pick<Reviews, "rating" | "time" | "title" | "text">;
  /** A 1 for each review that has a word. */
  hasWords: Uint8Array;
  sentiment: Pick<Sentiment, "readings" | "support">;
  settings: Settings;
  seed: number;
}

/** TransRev trained on every review with the tuned settings, and its reading of each review. */
export interface Refitted {
  settings: Required<Settings>;
  regression: Regression;
  terms: TermColumns;
  lines: Line[];
  /** By review: h, rating − g(h), then its review features. */
  targets: Float32Array;
  reviewVectors: Float32Array;
  sentiments: Float32Array;
  /** Sorted here to spare the main thread. */
  histories: RowGroups;
}

export function refit({ examples, reviews, hasWords, sentiment, settings, seed }: Refit): Refitted {
  const { rating, scaler } = examples;
  const { readings, support } = sentiment;
  const count = rating.length;
  const training = permutation(count, seededRandom(seed));
  const fitted = fit({ examples, training, held: new Int32Array(), settings, seed });
  const { dimensions } = settings;
  const width = dimensions + 1 + REVIEW_FEATURES;
  const targets = targetsOf(examples, fitted.regressor, width);
  const reviewVectors = sharedArray(Float32Array, count * dimensions);
  const sentiments = sharedArray(Float32Array, count);
  for (let row = 0; row < count; row++) {
    const start = row * width;
    for (let at = 0; at < dimensions; at++) reviewVectors[row * dimensions + at] = targets[start + at];
    const transrev = {
      value: rating[row] - targets[start + dimensions],
      terms: examples.starts[row + 1] - examples.starts[row],
    };
    const read = mixReadings(transrev, { value: readings[row], terms: support[row] });
    sentiments[row] = hasWords[row] ? onScale(scaler, read) : Number.NaN;
    const bytes = hasWords[row] * (byteLengthAt(reviews.title, row) + byteLengthAt(reviews.text, row));
    writeReviewFeatures(scaler, reviews.rating[row], bytes, readings[row], targets, start + width - REVIEW_FEATURES);
  }
  const lines = Array.from({ length: REVIEW_FEATURES - 1 }, (_, feature) =>
    fitLine(rating, (row) => targets[(row + 1) * width - REVIEW_FEATURES + 1 + feature]),
  );
  for (let row = 1; row <= count; row++) residualise(lines, targets, row * width - REVIEW_FEATURES);
  const { regression } = fitted.regressor;
  const terms = termColumns(examples, fitted.descent);
  return {
    settings: fitted.settings,
    regression,
    terms,
    lines,
    targets,
    reviewVectors,
    sentiments,
    histories: histories({ user: examples.user, time: reviews.time }, examples.users),
  };
}

export const refitTask = defineTask(import.meta.url, refit);
