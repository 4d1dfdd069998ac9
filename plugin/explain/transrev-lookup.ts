// The paper's explanation: the reviews whose h is nearest to e_i − e_u.

import { inSlices } from "../common/async.js";
import type { LiveReview } from "../journal/changes.js";
import type { View } from "../live/view.js";
import { squaredDistances } from "../numeric/distances.js";
import { type Rater, raterOf } from "../ratings/rater.js";
import { type Lookup, latestShown, nearestOf } from "./lookup.js";
import { ratingOf } from "./shown.js";
import { ITEM_REVIEWS, REVIEW_SPACE } from "./tables.js";

/** How many texts are read before other calls get a turn. */
const READ_AT_ONCE = 100;

const liveVectors = new WeakMap<LiveReview, Float32Array>();

async function measureLive(
  rater: Rater,
  all: readonly LiveReview[],
  target: Float32Array,
): Promise<Lookup["measured"]> {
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
  const measured = await measureLive(
    raterOf(view),
    item === undefined ? view.live.all() : view.live.ofItem(item),
    target,
  );
  if (item === undefined) {
    return { measured, stored: (count) => generation.snapshot.nearest({ space: REVIEW_SPACE, vector: target, count }) };
  }
  const columns = (await generation.read(ITEM_REVIEWS, [catalogue.numberOf(item)])).flatMap((row) => {
    if (!row) return [];
    const squares = squaredDistances(target, row.vectors);
    return { ...row, squares: squares.map((square, at) => (Number.isNaN(row.ratings[at]) ? Number.NaN : square)) };
  });
  return { measured, stored: async (count) => nearestOf(columns, count) };
}
