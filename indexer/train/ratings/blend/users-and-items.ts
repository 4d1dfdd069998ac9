import type { RowGroups } from "../../../../plugin/numeric/groups.js";
import type { Shrinkage } from "../../../../plugin/ratings/effects.js";
import { residualsOf } from "../../../../plugin/ratings/factors.js";
import { FEATURES, OF_ITEM, OF_USER } from "../../../../plugin/ratings/kernel-constants.js";
import type { ItemSide } from "../../../../plugin/ratings/model.js";
import { Predictor, type RatedHistory } from "../../../../plugin/ratings/predictor.js";
import { biasAt, surprise } from "../../../../plugin/ratings/review-features.js";
import type { Regression } from "../../../../plugin/ratings/transrev/regressor.js";
import { EMPTY_PROFILE } from "../../../../plugin/users/history.js";
import type { Reviews } from "../../../corpus/corpus.js";
import { defineTask } from "../../../workers/task.js";
import { type Effects, effectsFitter } from "../baseline/effects.js";
import type { Ratings } from "../baseline/ratings.js";
import type { Folds } from "../baseline/splits.js";
import { companyOf, coReviewed, type Timelines, timelinesOf } from "./co-reviews.js";
import { fitFactors } from "./factors.js";
import { expectationOf } from "./ridge.js";

/** What users and items are learned from, once the words are fixed. Its columns are in shared memory. */
export interface RatingDataset {
  ratings: Ratings;
  reviews: Pick<Reviews, "user" | "item" | "time" | "rating">;
  histories: RowGroups;
  /** By review: h, rating − g(h), then its marks. */
  signals: Float32Array;
  shrinkage: Shrinkage;
  regression: Regression;
  /** The shrinkage of each factor. */
  factors: number[];
  seed: number;
}

/** Reviews as a model that never saw their ratings predicts them, in standard units. */
export interface Cases {
  rows: Int32Array;
  features: Float32Array;
  transrev: Float32Array;
  /** TransRev and the factors. */
  uncorrected: Float32Array;
  biases: Float32Array;
}

/** The `signals` hold the sentiment of words that have seen every rating. A fold is read by words that have not. */
function replaceSentiment(
  { ratings, shrinkage }: RatingDataset,
  rows: Int32Array,
  readings: Float32Array,
  all: Effects,
): void {
  const { rating } = ratings;
  const marks = new Float32Array(rating.length).fill(Number.NaN);
  for (let at = 0; at < rows.length; at++) marks[rows[at]] = readings[rows[at]];
  const expectation = expectationOf(rating, (row) => marks[row]);
  for (let row = 0; row < marks.length; row++) marks[row] = surprise(expectation, rating[row], marks[row]);
  const own = effectsFitter(ratings, rows, marks)({ user: shrinkage.user.slice(-1), item: shrinkage.item.slice(-1) });
  const stride = shrinkage.item.length + 1;
  for (const side of ["user", "item"] as const) {
    const [from, to] = [own[side], all[side]];
    for (let at = 0; 2 * at < from.length; at++) to[(at + 1) * stride - 2] = from[2 * at];
  }
}

function withColumns(rows: Float32Array, stride: number, columns: Float32Array[]): Float32Array {
  if (columns.length === 0) return rows;
  const wider = stride + columns.length;
  const joined = new Float32Array(columns[0].length * wider);
  for (let row = 0; row < columns[0].length; row++) {
    joined.set(rows.subarray(row * stride, (row + 1) * stride), row * wider);
    for (let at = 0; at < columns.length; at++) joined[row * wider + stride + at] = columns[at][row];
  }
  return joined;
}

/** Every user's taste, back to back, and the item side. */
interface Sides {
  tastes: Float32Array;
  items: ItemSide;
}

function learn(evidence: RatingDataset, held: Int32Array, readings?: Float32Array): Sides & { timelines: Timelines } {
  const { ratings, reviews, histories, signals, shrinkage, seed } = evidence;
  const hidden = new Uint8Array(ratings.user.length);
  for (const row of held) hidden[row] = 1;
  const rows = new Int32Array(hidden.length - held.length);
  for (let row = 0, next = 0; row < hidden.length; row++) if (!hidden[row]) rows[next++] = row;
  const effects = effectsFitter(ratings, rows, signals)(shrinkage);
  if (readings) replaceSentiment(evidence, rows, readings, effects);
  const timelines = timelinesOf(reviews, histories, hidden);
  const links = coReviewed(timelines, ratings.items);
  const stride = shrinkage.item.length + 1;
  const company = companyOf(links, (item) => biasAt(effects.item, item, stride));
  const biases = (user: number, item: number): number =>
    biasAt(effects.user, user, stride) + biasAt(effects.item, item, stride);
  const fitted =
    evidence.factors.length > 0 ? fitFactors(ratings, residualsOf(ratings, rows, biases), evidence.factors, seed) : [];
  return {
    tastes: withColumns(
      effects.user,
      stride,
      fitted.map(({ users }) => users),
    ),
    items: { effects: effects.item, coReviewed: links, company, factors: fitted.map(({ factor }) => factor) },
    timelines,
  };
}

export function learnSides(evidence: RatingDataset): Sides {
  const { tastes, items } = learn(evidence, new Int32Array());
  return { tastes, items };
}

export const learnSidesTask = defineTask(import.meta.url, learnSides);

/** Learns both sides without one fold of the reviews, and describes those as the served model would. */
export function outOfFold(job: { evidence: RatingDataset; folds: Folds; fold: number; readings: Float32Array }): Cases {
  const { evidence, folds, fold, readings } = job;
  const { ratings, regression } = evidence;
  const drawn: number[] = [];
  for (let row = 0; row < folds.of.length; row++) if (folds.of[row] === fold) drawn.push(row);
  const held = Int32Array.from(drawn);
  const { tastes, items, timelines } = learn(evidence, held, readings);
  const predictor = new Predictor({ standard: ratings.standard, regression, items });
  const width = predictor.stride + items.factors.length;
  const profileOf = (user: number): RatedHistory => {
    const [first, end] = [timelines.starts[user], timelines.starts[user + 1]];
    return {
      taste: tastes.subarray(user * width, (user + 1) * width),
      items: timelines.item.subarray(first, end),
      ratings: timelines.rating.subarray(first, end),
    };
  };
  const features = new Float32Array(held.length * FEATURES);
  const [transrev, uncorrected, biases] = Array.from({ length: 3 }, () => new Float32Array(held.length));
  const { run, features: own } = predictor;
  for (const [index, row] of held.entries()) {
    const seat = predictor.seatOf(ratings.user[row] < 0 ? EMPTY_PROFILE : profileOf(ratings.user[row]));
    const item = predictor.rowOf(ratings.item[row]);
    run.describe(seat, item);
    features.set(own, index * FEATURES);
    transrev[index] = run.transrev(seat, item);
    uncorrected[index] = transrev[index] + run.leaning(seat, item);
    // The first mark is the rating, so its two effects are the tuned biases.
    biases[index] = own[OF_USER] + own[OF_ITEM];
  }
  return { rows: held, features, transrev, uncorrected, biases };
}

export const outOfFoldTask = defineTask(import.meta.url, outOfFold);
