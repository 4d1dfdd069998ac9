// An inverted index over the reviews' TF-IDF vectors, which finds those near a sparse vector without a scan. Each term
// keeps only the reviews in which it weighs most, in few bits, so what it finds are candidates to be measured exactly.
import type { Generation } from "../generation/generation.js";
import { Table } from "../generation/table.js";
import { TopK } from "../numeric/top-k.js";
import type { SparseVector } from "./term-sum.js";

// A posting is | the review's number: 23 bits | its rating: 4 bits | the term's weight in it: 5 bits |.
export const WEIGHT_LEVELS = 32;
/** The scale is cut into so many steps, which is exact for five stars. */
const RATING_STEPS = 12;
const RATING_SHIFT = 5;
const REVIEW_SHIFT = 9;
/** Small weights are the common ones, so they get the finer steps. */
const WEIGHTS = Float32Array.from({ length: WEIGHT_LEVELS }, (_, level) => ((level + 0.5) / WEIGHT_LEVELS) ** 2);

/** For a weight in a unit vector. */
export function levelOf(weight: number): number {
  return Math.min(WEIGHT_LEVELS - 1, Math.floor(WEIGHT_LEVELS * Math.sqrt(weight)));
}

/** `height` is how far up the scale the review's rating is, from 0 to 1. */
export function toPosting(review: number, height: number, level: number): number {
  return (review << REVIEW_SHIFT) | (Math.round(RATING_STEPS * height) << RATING_SHIFT) | level;
}

/** By term number. */
export const REVIEW_POSTINGS = new Table<Int32Array>(
  "review-postings",
  (postings, _, erased) => postings.filter((posting) => !erased.reviews.has(posting >>> REVIEW_SHIFT)),
  16,
);

/** By review: its dot product so far. All zeros between calls. Only the pages that are written take memory. */
let sharedDots: Float32Array | undefined;

/** The numbers of about the `count` reviews with the least `distanceOf` their dot product with `target` and their rating. */
export async function nearReviews(
  generation: Generation,
  target: SparseVector,
  count: number,
  distanceOf: (dot: number, height: number) => number,
): Promise<Int32Array> {
  const lists = await generation.read(REVIEW_POSTINGS, target.terms);
  sharedDots ??= new Float32Array(2 ** (32 - REVIEW_SHIFT));
  const dots = sharedDots;
  for (const [index, postings] of lists.entries()) if (postings) accumulate(dots, postings, target.values[index]);
  const top = new TopK(count);
  for (const postings of lists) if (postings) collect(dots, postings, top, distanceOf);
  return top.take().keys;
}

function accumulate(dots: Float32Array, postings: Int32Array, value: number): void {
  for (let at = 0; at < postings.length; at++) {
    dots[postings[at] >>> REVIEW_SHIFT] += value * WEIGHTS[postings[at] & (WEIGHT_LEVELS - 1)];
  }
}

/** Offers each review once, and puts its dot product back to zero. */
function collect(
  dots: Float32Array,
  postings: Int32Array,
  top: TopK,
  distanceOf: (dot: number, height: number) => number,
): void {
  for (let at = 0; at < postings.length; at++) {
    const review = postings[at] >>> REVIEW_SHIFT;
    if (dots[review] === 0) continue;
    const score = -distanceOf(dots[review], ((postings[at] >> RATING_SHIFT) & 15) / RATING_STEPS);
    if (score >= top.floor) top.offer(review, score);
    dots[review] = 0;
  }
}
