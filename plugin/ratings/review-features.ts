// Besides its rating, a review's length and wording tell something about its user and item. These features become
// targets of the effects model, less the part that the rating already explains.
import { REVIEW_FEATURES } from "./kernel-constants.js";
import { type RatingScaler, standardise } from "./scaler.js";

/** A feature's least-squares line: intercept + slope × rating. */
export interface Line {
  intercept: number;
  slope: number;
}

/** `bytes` is 0 and `sentiment` NaN for a review without words, and these features then count as unknown. */
export function writeReviewFeatures(
  scaler: RatingScaler,
  rating: number,
  bytes: number,
  sentiment: number,
  targets: Float32Array,
  start: number,
): void {
  const height = (rating - scaler.min) / (scaler.max - scaler.min);
  targets[start] = standardise(scaler, rating);
  targets[start + 1] = height > 0.9 ? 1 : 0;
  targets[start + 2] = height < 0.3 ? 1 : 0;
  targets[start + 3] = bytes > 0 ? Math.log(bytes) : Number.NaN;
  targets[start + 4] = sentiment;
}

/** Zero for an unknown feature. */
export function residual({ intercept, slope }: Line, rating: number, feature: number): number {
  return feature - intercept - slope * rating || 0;
}

/** Replaces each feature after the rating by its residual. */
export function residualise(lines: readonly Line[], targets: Float32Array, start: number): void {
  for (let feature = 1; feature < REVIEW_FEATURES; feature++) {
    targets[start + feature] = residual(lines[feature - 1], targets[start], targets[start + feature]);
  }
}

/** The bias of a user or an item: the effect of the first review feature, which is the rating. */
export function biasAt(effects: Float32Array, row: number, stride: number): number {
  return effects[(row + 1) * stride - 1 - REVIEW_FEATURES];
}
