import { onScale, type RatingScaler } from "../../../../plugin/ratings/scaler.js";
import type { Scale } from "../../../../plugin/stores/contract/manifest.js";
import { sharedArray } from "../../../numeric/shared-arrays.js";
import { mean } from "../../../numeric/statistics.js";
import type { RatedPart } from "./rated.js";

/** Who rated what, in standard units. */
export interface Ratings {
  users: number;
  items: number;
  /** −1 for a guest. */
  user: Int32Array;
  item: Int32Array;
  rating: Float32Array;
  scaler: RatingScaler;
}

/** The standard units come from the `training` rows alone, where they are given. */
export function ratingsOf({ reviews, users, items, scale }: RatedPart, training?: Int32Array): Ratings {
  const { min, max } = scale as Scale;
  const seen = training ? new Float64Array(training).map((row) => reviews.rating[row]) : reviews.rating;
  const centre = mean(seen);
  const spread = Math.sqrt(mean(seen.map((rating) => (rating - centre) ** 2)));
  // Equal ratings leave only rounding in the spread.
  const unit = spread > 1e-6 * (max - min) ? spread : max - min || 1;
  const { count, user, item } = reviews;
  const rating = sharedArray(Float32Array, count);
  for (let row = 0; row < count; row++) rating[row] = (reviews.rating[row] - centre) / unit;
  return { users: users.length, items: items.length, user, item, rating, scaler: { min, max, centre, unit } };
}

/** A rating in standard units. */
export type Predict = (user: number, item: number) => number;

/** In the shop's units, after the prediction has been held to the scale. */
export function squaredError({ scaler, rating }: Ratings, row: number, predicted: number): number {
  return (onScale(scaler, predicted) - onScale(scaler, rating[row])) ** 2;
}

export function squaredErrors(ratings: Ratings, rows: Int32Array, predict: Predict): Float64Array {
  const { user, item } = ratings;
  return new Float64Array(rows).map((row) => squaredError(ratings, row, predict(user[row], item[row])));
}
