import { type Standard, standardise } from "./standard.js";

/** What the blend notes of each review: its rating, then the four that `writeMarks` names. */
export const MARKS = 5;

/** What to expect of each mark after the first, given the rating: intercept + slope × rating. */
export interface Expectation {
  intercepts: number[];
  slopes: number[];
}

/** `sentiment` is g(h), or NaN for a review without words, of which neither sentiment nor length is known. */
export function writeMarks(
  standard: Standard,
  review: { rating: number; sentiment: number; bytes: number },
  signals: Float32Array,
  start: number,
): void {
  const height = (review.rating - standard.min) / (standard.max - standard.min);
  signals[start] = standardise(standard, review.rating);
  signals[start + 1] = review.sentiment;
  signals[start + 2] = height > 0.9 ? 1 : 0;
  signals[start + 3] = height < 0.3 ? 1 : 0;
  signals[start + 4] = Number.isNaN(review.sentiment) ? Number.NaN : Math.log(review.bytes);
}

/** Keeps of each mark what the rating does not already say. An unknown mark says nothing more. */
export function keepSurprise({ intercepts, slopes }: Expectation, signals: Float32Array, start: number): void {
  for (let mark = 1; mark < MARKS; mark++) {
    signals[start + mark] = signals[start + mark] - intercepts[mark - 1] - slopes[mark - 1] * signals[start] || 0;
  }
}
