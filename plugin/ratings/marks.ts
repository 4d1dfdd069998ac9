import { type Standard, standardise } from "./standard.js";

/**
 * What the blend notes of each review: its rating, whether that is a top or a low one, and its length. Its sentiment
 * is not among them: the words have seen the held-out ratings, so validation would credit it with gains that are false.
 */
export const MARKS = 4;

/** What to expect of each mark after the first, given the rating: intercept + slope × rating. */
export interface Expectation {
  intercepts: number[];
  slopes: number[];
}

/** `bytes` is 0 for a review without words, whose length then counts as unknown. */
export function writeMarks(
  standard: Standard,
  rating: number,
  bytes: number,
  signals: Float32Array,
  start: number,
): void {
  const height = (rating - standard.min) / (standard.max - standard.min);
  signals[start] = standardise(standard, rating);
  signals[start + 1] = height > 0.9 ? 1 : 0;
  signals[start + 2] = height < 0.3 ? 1 : 0;
  signals[start + 3] = bytes > 0 ? Math.log(bytes) : Number.NaN;
}

/** Keeps of each mark what the rating does not already say. An unknown mark says nothing more. */
export function keepSurprise({ intercepts, slopes }: Expectation, signals: Float32Array, start: number): void {
  for (let mark = 1; mark < MARKS; mark++) {
    signals[start + mark] = signals[start + mark] - intercepts[mark - 1] - slopes[mark - 1] * signals[start] || 0;
  }
}
