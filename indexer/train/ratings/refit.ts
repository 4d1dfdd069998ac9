import type { RowGroups } from "../../../plugin/numeric/groups.js";
import { MARKS } from "../../../plugin/ratings/kernel-constants.js";
import { type Expectation, keepSurprise, writeMarks } from "../../../plugin/ratings/review-features.js";
import { onScale } from "../../../plugin/ratings/scaler.js";
import { readsAs } from "../../../plugin/ratings/sentiment.js";
import type { Regression } from "../../../plugin/ratings/transrev/regressor.js";
import { histories, type Reviews } from "../../corpus/corpus.js";
import { byteLengthAt } from "../../corpus/text-column.js";
import { permutation, seededRandom } from "../../numeric/random.js";
import { sharedArray } from "../../numeric/shared-arrays.js";
import { defineTask } from "../../workers/task.js";
import { expectationOf } from "./blend/ridge.js";
import type { Sentiment } from "./sentiment.js";
import type { Examples } from "./transrev/examples.js";
import { fit, type Settings } from "./transrev/fit.js";
import { signalsOf } from "./transrev/least-squares.js";
import { type TermColumns, termColumns } from "./transrev/words.js";

export interface Refit {
  examples: Examples;
  reviews: Pick<Reviews, "rating" | "time" | "title" | "text">;
  /** A 1 for each review that has a word. */
  written: Uint8Array;
  sentiment: Pick<Sentiment, "readings" | "support">;
  settings: Settings;
  seed: number;
}

/** TransRev's words, trained on every review, and what they make of each. */
export interface Refitted {
  settings: Required<Settings>;
  regression: Regression;
  terms: TermColumns;
  expectations: Expectation[];
  /** By review: h, rating − g(h), then its marks. */
  signals: Float32Array;
  reviewVectors: Float32Array;
  sentiments: Float32Array;
  /** Sorted here to spare the main thread. */
  histories: RowGroups;
}

export function refit({ examples, reviews, written, sentiment, settings, seed }: Refit): Refitted {
  const { rating, standard } = examples;
  const { readings, support } = sentiment;
  const count = rating.length;
  const training = permutation(count, seededRandom(seed));
  const fitted = fit({ examples, training, held: new Int32Array(), settings, seed });
  const { dimensions } = settings;
  const width = dimensions + 1 + MARKS;
  const signals = signalsOf(examples, fitted.regressor, width);
  const reviewVectors = sharedArray(Float32Array, count * dimensions);
  const sentiments = sharedArray(Float32Array, count);
  for (let row = 0; row < count; row++) {
    const start = row * width;
    for (let at = 0; at < dimensions; at++) reviewVectors[row * dimensions + at] = signals[start + at];
    const transrev = {
      value: rating[row] - signals[start + dimensions],
      terms: examples.starts[row + 1] - examples.starts[row],
    };
    const read = readsAs(transrev, { value: readings[row], terms: support[row] });
    sentiments[row] = written[row] ? onScale(standard, read) : Number.NaN;
    const bytes = written[row] * (byteLengthAt(reviews.title, row) + byteLengthAt(reviews.text, row));
    writeMarks(standard, reviews.rating[row], bytes, readings[row], signals, start + width - MARKS);
  }
  const expectations = Array.from({ length: MARKS - 1 }, (_, mark) =>
    expectationOf(rating, (row) => signals[(row + 1) * width - MARKS + 1 + mark]),
  );
  for (let row = 1; row <= count; row++) keepSurprise(expectations, signals, row * width - MARKS);
  const { regression } = fitted.regressor;
  const terms = termColumns(examples, fitted.descent);
  return {
    settings: fitted.settings,
    regression,
    terms,
    expectations,
    signals,
    reviewVectors,
    sentiments,
    histories: histories({ user: examples.user, time: reviews.time }, examples.users),
  };
}

export const refitTask = defineTask(import.meta.url, refit);
