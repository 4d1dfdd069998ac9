// What the two searches for nearest reviews have in common.
import type { LiveReview } from "../journal/changes.js";
import { TopK } from "../numeric/top-k.js";
import type { Neighbour, StoredReview } from "../stores/contract/store.js";
import type { QuotableText } from "./sentence-reader.js";
import { wording } from "./sentences.js";

/** Only so many of the latest live reviews are searched before the next reindex, since each must first be read. */
const LATEST_LIVE = 2_000;

/** The reviews of a search. */
export interface Lookup {
  /** The `count` nearest stored reviews, or all that there are. */
  stored(count: number): Promise<Neighbour[]>;
  /** Those that have been read already, such as the live ones. */
  measured: { review: StoredReview; distance: number }[];
}

/** The latest live reviews that can be shown. */
export function latestShown(reviews: readonly LiveReview[]): LiveReview[] {
  return reviews.slice(-LATEST_LIVE).filter((review: QuotableText) => !review.unquoted && wording(review));
}

/** `squares` are squared distances. NaN marks a review that takes no part. */
export function nearestOf(columns: { numbers: Int32Array; squares: ArrayLike<number> }[], count: number): Neighbour[] {
  const top = new TopK(count);
  for (const { numbers, squares } of columns) {
    for (let at = 0; at < numbers.length; at++) top.offer(numbers[at], -squares[at]);
  }
  const { keys, scores } = top.take();
  return Array.from(keys, (key, index) => ({ key, distance: Math.sqrt(-scores[index]) }));
}
