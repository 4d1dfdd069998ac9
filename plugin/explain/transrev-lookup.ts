// The paper's explanation: the reviews whose h is nearest to e_i − e_u.

import { inSlices } from "../common/async.js";
import type { LiveReview } from "../journal/changes.js";
import type { View } from "../live/view.js";
import { squaredDistances } from "../numeric/distances.js";
import { TopK } from "../numeric/top-k.js";
import { type Rater, raterOf } from "../ratings/rater.js";
import type { Neighbour } from "../stores/contract/store.js";
import type { QuotableText } from "./reader.js";
import { wording } from "./sentences.js";
import { ratingOf } from "./shown.js";
import { ITEM_REVIEWS, REVIEW_SPACE } from "./tables.js";

/** Only so many of the latest live reviews are searched before the next reindex, since each must first be read. */
const LATEST_LIVE = 2_000;
/** How many texts are read before other calls get a turn. */
const READ_AT_ONCE = 100;

/** The reviews of a search. */
export interface Lookup {
  /** The `count` nearest stored reviews, or all that there are. */
  stored(count: number): Promise<Neighbour[]>;
  live: { review: LiveReview; distance: number }[];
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

const liveVectors = new WeakMap<LiveReview, Float32Array>();

async function measureLive(rater: Rater, all: readonly LiveReview[], target: Float32Array): Promise<Lookup["live"]> {
  const reviews = latestShown(all).filter((review) => ratingOf(review) !== undefined);
  const unread = reviews.filter((review) => !liveVectors.has(review));
  const read = await inSlices(unread.length, READ_AT_ONCE, (start, end) => rater.read(unread.slice(start, end)));
  for (const [index, review] of unread.entries()) liveVectors.set(review, read[index].vector);
  return reviews.map((review) => ({
    review,
    distance: Math.sqrt(squaredDistances(target, liveVectors.get(review) as Float32Array)[0]),
  }));
}

/** Among the reviews of one item, or of all where none is given. */
export async function transRevLookup(view: View, target: Float32Array, item?: string): Promise<Lookup> {
  const { generation, catalogue } = view;
  const live = await measureLive(raterOf(view), item === undefined ? view.live.all() : view.live.ofItem(item), target);
  if (item === undefined) {
    return { live, stored: (count) => generation.snapshot.nearest({ space: REVIEW_SPACE, vector: target, count }) };
  }
  const columns = (await generation.read(ITEM_REVIEWS, [catalogue.numberOf(item)])).flatMap((row) => {
    if (!row) return [];
    const squares = squaredDistances(target, row.vectors);
    return { ...row, squares: squares.map((square, at) => (Number.isNaN(row.ratings[at]) ? Number.NaN : square)) };
  });
  return { live, stored: async (count) => nearestOf(columns, count) };
}
