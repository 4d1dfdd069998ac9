import { type Expectation, keepSurprise, MARKS, writeMarks } from "../../plugin/ratings/marks.js";
import { onScale } from "../../plugin/ratings/standard.js";
import type { Regression } from "../../plugin/transrev/regressor.js";
import type { Reviews } from "../corpus.js";
import { type Groups, histories } from "../groups.js";
import { sharedArray } from "../growing.js";
import { permutation, seededRandom } from "../random.js";
import { byteLengthAt } from "../text/column.js";
import type { Examples } from "../transrev/examples.js";
import { fit, type Settings } from "../transrev/fit.js";
import { signalsOf } from "../transrev/settle.js";
import { type TermColumns, termColumns } from "../transrev/terms.js";

export interface Refit {
  examples: Examples;
  reviews: Pick<Reviews, "rating" | "time" | "title" | "text">;
  /** A 1 for each review that has a word. */
  written: Uint8Array;
  settings: Settings;
  seed: number;
}

/** TransRev's words, trained on every review, and what they make of each. */
export interface Refitted {
  settings: Required<Settings>;
  regression: Regression;
  terms: TermColumns;
  expectation: Expectation;
  /** By review: h, rating − g(h), then its marks. */
  signals: Float32Array;
  reviewVectors: Float32Array;
  sentiments: Float32Array;
  /** Sorted here to spare the main thread. */
  histories: Groups;
}

/** The least-squares line of each mark against the rating, over the reviews that have the mark. */
function expectationOf(signals: Float32Array, width: number): Expectation {
  const expectation: Expectation = { intercepts: [], slopes: [] };
  for (let mark = 1; mark < MARKS; mark++) {
    let [count, x, y, xx, xy] = [1e-9, 0, 0, 0, 0];
    for (let marks = width - MARKS; marks < signals.length; marks += width) {
      if (Number.isNaN(signals[marks + mark])) continue;
      count++;
      x += signals[marks];
      y += signals[marks + mark];
      xx += signals[marks] ** 2;
      xy += signals[marks] * signals[marks + mark];
    }
    // The 1 keeps the slope at zero where all ratings are equal.
    const slope = (xy - (x * y) / count) / (1 + xx - (x * x) / count);
    expectation.slopes.push(slope);
    expectation.intercepts.push((y - slope * x) / count);
  }
  return expectation;
}

export function refit({ examples, reviews, written, settings, seed }: Refit): Refitted {
  const { rating, standard } = examples;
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
    sentiments[row] = written[row] ? onScale(standard, rating[row] - signals[start + dimensions]) : Number.NaN;
    const bytes = written[row] * (byteLengthAt(reviews.title, row) + byteLengthAt(reviews.text, row));
    writeMarks(standard, reviews.rating[row], bytes, signals, start + width - MARKS);
  }
  const expectation = expectationOf(signals, width);
  for (let row = 1; row <= count; row++) keepSurprise(expectation, signals, row * width - MARKS);
  const { regression } = fitted.regressor;
  const terms = termColumns(examples, fitted.descent);
  return {
    settings: fitted.settings,
    regression,
    terms,
    expectation,
    signals,
    reviewVectors,
    sentiments,
    histories: histories({ user: examples.user, time: reviews.time }, examples.users),
  };
}
