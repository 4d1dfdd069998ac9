import type { RowGroups } from "../../../../plugin/numeric/groups.js";
import type { Shrinkage } from "../../../../plugin/ratings/effects.js";
import { residualsOf } from "../../../../plugin/ratings/factors.js";
import { FEATURES, OF_ITEM, OF_USER } from "../../../../plugin/ratings/kernel-constants.js";
import type { ItemRatingModel } from "../../../../plugin/ratings/model.js";
import { Predictor, type RatedHistory } from "../../../../plugin/ratings/predictor.js";
import { biasAt, residual } from "../../../../plugin/ratings/review-features.js";
import type { Regression } from "../../../../plugin/ratings/transrev/regressor.js";
import { EMPTY_PROFILE } from "../../../../plugin/users/history.js";
import type { Reviews } from "../../../corpus/corpus.js";
import { defineTask } from "../../../workers/task.js";
import { type Effects, effectsFitter } from "../baseline/effects.js";
import type { Ratings } from "../baseline/ratings.js";
import type { Folds } from "../baseline/splits.js";
import { coReviewed, neighbourBiasOf, type Timelines, timelinesOf } from "./co-reviews.js";
import { fitFactors } from "./factors.js";
import { fitLine } from "./ridge.js";

/** What users and items are learned from, once the words are fixed. Its columns are in shared memory. */
export interface RatingDataset {
  ratings: Ratings;
  reviews: Pick<Reviews, "user" | "item" | "time" | "rating">;
  histories: RowGroups;
  /** By review: h, rating − g(h), then its review features. */
  targets: Float32Array;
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

/** The sentiment in `targets` comes from a model that saw every rating. This puts in one that never saw the fold. */
function replaceSentiment(
  { ratings, shrinkage }: RatingDataset,
  rows: Int32Array,
  readings: Float32Array,
  all: Effects,
): void {
  const { rating } = ratings;
  const sentiments = new Float32Array(rating.length).fill(Number.NaN);
  for (let at = 0; at < rows.length; at++) sentiments[rows[at]] = readings[rows[at]];
  const line = fitLine(rating, (row) => sentiments[row]);
  for (let row = 0; row < sentiments.length; row++) sentiments[row] = residual(line, rating[row], sentiments[row]);
  const own = effectsFitter(
    ratings,
    rows,
    sentiments,
  )({ user: shrinkage.user.slice(-1), item: shrinkage.item.slice(-1) });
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

/** Every user's taste, back to back, and the items' part of the model. */
interface UsersAndItems {
  tastes: Float32Array;
  items: ItemRatingModel;
}

function learn(
  dataset: RatingDataset,
  held: Int32Array,
  readings?: Float32Array,
): UsersAndItems & { timelines: Timelines } {
  const { ratings, reviews, histories, targets, shrinkage, seed } = dataset;
  const hidden = new Uint8Array(ratings.user.length);
  for (const row of held) hidden[row] = 1;
  const rows = new Int32Array(hidden.length - held.length);
  for (let row = 0, next = 0; row < hidden.length; row++) if (!hidden[row]) rows[next++] = row;
  const effects = effectsFitter(ratings, rows, targets)(shrinkage);
  if (readings) replaceSentiment(dataset, rows, readings, effects);
  const timelines = timelinesOf(reviews, histories, hidden);
  const links = coReviewed(timelines, ratings.items);
  const stride = shrinkage.item.length + 1;
  const neighbourBiases = neighbourBiasOf(links, (item) => biasAt(effects.item, item, stride));
  const biases = (user: number, item: number): number =>
    biasAt(effects.user, user, stride) + biasAt(effects.item, item, stride);
  const fitted =
    dataset.factors.length > 0 ? fitFactors(ratings, residualsOf(ratings, rows, biases), dataset.factors, seed) : [];
  return {
    tastes: withColumns(
      effects.user,
      stride,
      fitted.map(({ users }) => users),
    ),
    items: { effects: effects.item, coReviewed: links, neighbourBiases, factors: fitted.map(({ factor }) => factor) },
    timelines,
  };
}

export function learnUsersAndItems(dataset: RatingDataset): UsersAndItems {
  const { tastes, items } = learn(dataset, new Int32Array());
  return { tastes, items };
}

export const learnUsersAndItemsTask = defineTask(import.meta.url, learnUsersAndItems);

/** Learns users and items without one fold of the reviews, and predicts that fold as the served model would. */
export function outOfFold(job: { dataset: RatingDataset; folds: Folds; fold: number; readings: Float32Array }): Cases {
  const { dataset, folds, fold, readings } = job;
  const { ratings, regression } = dataset;
  const drawn: number[] = [];
  for (let row = 0; row < folds.of.length; row++) if (folds.of[row] === fold) drawn.push(row);
  const held = Int32Array.from(drawn);
  const { tastes, items, timelines } = learn(dataset, held, readings);
  const predictor = new Predictor({ scaler: ratings.scaler, regression, items });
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
  const { run, arrays } = predictor;
  for (const [index, row] of held.entries()) {
    predictor.setUser(ratings.user[row] < 0 ? EMPTY_PROFILE : profileOf(ratings.user[row]));
    const item = predictor.rowOf(ratings.item[row]);
    run.writeFeatures(item);
    features.set(arrays.features, index * FEATURES);
    transrev[index] = run.transrev(item);
    uncorrected[index] = transrev[index] + run.latent(item);
    // The first review feature is the rating, so its two effects are the tuned biases.
    biases[index] = arrays.features[OF_USER] + arrays.features[OF_ITEM];
  }
  return { rows: held, features, transrev, uncorrected, biases };
}

export const outOfFoldTask = defineTask(import.meta.url, outOfFold);
