import type { QuotedReview } from "../api/explain.js";
import type { Call, Result } from "../api/operations.js";
import { RevectorError } from "../common/errors.js";
import type { LiveReview } from "../journal/changes.js";
import type { View } from "../live/view.js";
import { squaredDistances } from "../numeric/distances.js";
import { TopK } from "../numeric/top-k.js";
import { raterOf } from "../ratings/rater.js";
import type { Neighbour } from "../stores/contract/store.js";
import { EMPTY_PROFILE } from "../users/history.js";
import { ITEM_REVIEWS, REVIEW_SPACE, wording } from "./item-reviews.js";
import { loadLiveVectors } from "./live-vectors.js";
import { toQuoted } from "./quote.js";

/** The search for different texts ends among this many of the nearest reviews. */
const MOST_CANDIDATES = 10_000;

/** The `count` nearest stored reviews, or all that there are. */
type Source = (count: number) => Promise<Neighbour[]>;

function amongAll(view: View, vector: Float32Array): Source {
  return (count) => view.generation.snapshot.nearest({ space: REVIEW_SPACE, vector, count });
}

function amongItem(view: View, vector: Float32Array, item: number): Source {
  return async (count) => {
    const [reviews] = await view.generation.read(ITEM_REVIEWS, [item]);
    if (!reviews) return [];
    const top = new TopK(Math.min(count, reviews.numbers.length));
    const squares = squaredDistances(vector, reviews.vectors);
    for (let at = 0; at < squares.length; at++) top.offer(reviews.numbers[at], -squares[at]);
    const { keys, scores } = top.take();
    return Array.from(keys, (key, index) => ({ key, distance: Math.sqrt(-scores[index]) }));
  };
}

function withoutRepeats(reviews: readonly QuotedReview[]): QuotedReview[] {
  const seen = new Set<string>();
  return reviews.filter((review) => seen.size < seen.add(wording(review)).size);
}

/** Asks for more until `limit` reviews are left once deleted ones and repeated texts are taken out. */
async function different(view: View, source: Source, limit: number): Promise<QuotedReview[]> {
  for (let count = limit + 5; ; count = Math.min(4 * count, MOST_CANDIDATES)) {
    const nearest = await source(count);
    const reviews = await view.reviews(nearest.map(({ key }) => key));
    const found = withoutRepeats(
      reviews.flatMap((review, index) => (review ? toQuoted(review, nearest[index].distance) : [])),
    );
    if (found.length >= limit || nearest.length < count || count === MOST_CANDIDATES) return found;
  }
}

/** The reviews whose h is nearest to e_i − e_u. */
export async function nearestReviews(view: View, call: Call<"nearestReviews">): Promise<Result<"nearestReviews">> {
  const { catalogue, live } = view;
  const { scope, limit } = call;
  const rater = raterOf(view);
  if (catalogue.wasDeleted(call.item)) throw new RevectorError("not-found", `The item "${call.item}" was deleted.`);
  const item = catalogue.numberOf(call.item);
  const [profile] = await view.profiles([call.user]);
  const target = rater.expectedReview(profile ?? EMPTY_PROFILE, item);
  const stored = await different(view, scope === "all" ? amongAll(view, target) : amongItem(view, target, item), limit);
  const farthest = stored[limit - 1]?.distance ?? Number.POSITIVE_INFINITY;
  const fresh: { review: LiveReview; distance: number }[] = [];
  const liveVectors = await view.generation.once(loadLiveVectors);
  await liveVectors.measure(
    rater,
    scope === "all" ? live.all() : live.ofItem(call.item),
    target,
    (review, distance) => {
      if (distance <= farthest && !catalogue.wasDeleted(review.item)) fresh.push({ review, distance });
    },
  );
  const nearer = fresh.sort((a, b) => a.distance - b.distance).slice(0, MOST_CANDIDATES);
  const reviews = [...stored, ...nearer.map(({ review, distance }) => toQuoted(review, distance))];
  return {
    rating: rater.rate(profile ?? EMPTY_PROFILE, item),
    known: { user: profile !== undefined, item: rater.knowsItem(item) },
    reviews: withoutRepeats(reviews.sort((a, b) => a.distance - b.distance)).slice(0, limit),
  };
}
