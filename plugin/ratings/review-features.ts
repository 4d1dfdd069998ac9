import { MARKS } from "./kernel-constants.js";
import { type RatingScaler, standardise } from "./scaler.js";

/** What to expect of a mark, given the rating: intercept + slope × rating. */
export interface Expectation {
  intercept: number;
  slope: number;
}

/** `bytes` is 0 and `sentiment` NaN for a review without words, and these marks then count as unknown. */
export function writeMarks(
  standard: RatingScaler,
  rating: number,
  bytes: number,
  sentiment: number,
  signals: Float32Array,
  start: number,
): void {
  const height = (rating - standard.min) / (standard.max - standard.min);
  signals[start] = standardise(standard, rating);
  signals[start + 1] = height > 0.9 ? 1 : 0;
  signals[start + 2] = height < 0.3 ? 1 : 0;
  signals[start + 3] = bytes > 0 ? Math.log(bytes) : Number.NaN;
  signals[start + 4] = sentiment;
}

/** Of a mark, what the rating does not already say. An unknown mark says nothing more. */
export function surprise({ intercept, slope }: Expectation, rating: number, mark: number): number {
  return mark - intercept - slope * rating || 0;
}

/** There is an expectation for each mark after the first. */
export function keepSurprise(expectations: readonly Expectation[], signals: Float32Array, start: number): void {
  for (let mark = 1; mark < MARKS; mark++) {
    signals[start + mark] = surprise(expectations[mark - 1], signals[start], signals[start + mark]);
  }
}

/** The bias of a user or an item: the effect of the first mark, in rows that end with the marks and a count. */
export function biasAt(effects: Float32Array, row: number, stride: number): number {
  return effects[(row + 1) * stride - 1 - MARKS];
}
