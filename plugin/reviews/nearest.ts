import type { QuotedReview, Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import { RevectorError } from "../errors.js";
import type { LiveReview } from "../live/changes.js";
import type { LiveView } from "../live/view.js";
import { raterOf } from "../ratings/checks.js";
import type { Neighbour } from "../stores/store.js";
import { Top } from "../top.js";
import { NOBODY } from "../users/profile.js";
import { toQuoted } from "./quoted.js";
import { scanOutwards } from "./scan.js";
import { ITEM_REVIEWS, REVIEW_SPACE, wording } from "./tables.js";

/** The search for different texts ends among this many of the nearest reviews. */
const MOST_CANDIDATES = 10_000;

/** The `count` nearest stored reviews, or all that there are. */
type Source = (count: number) => Promise<Neighbour[]>;

function amongAll(view: LiveView, vector: Float32Array): Source {
  return (count) => view.generation.snapshot.nearest({ space: REVIEW_SPACE, vector, count });
}

function amongItem(view: LiveView, vector: Float32Array, item: number): Source {
  return async (count) => {
    const [reviews] = await view.generation.read(ITEM_REVIEWS, [item]);
    if (!reviews) return [];
    const top = new Top(Math.min(count, reviews.numbers.length));
    scanOutwards(reviews, vector, (squares, first) => {
      for (let at = 0; at < squares.length; at++) top.offer(reviews.numbers[first + at], -squares[at]);
      return -top.floor;
    });
    const { keys, scores } = top.take();
    return Array.from(keys, (key, place) => ({ key, distance: Math.sqrt(-scores[place]) }));
  };
}

function withoutRepeats(reviews: readonly QuotedReview[]): QuotedReview[] {
  const seen = new Set<string>();
  return reviews.filter((review) => seen.size < seen.add(wording(review)).size);
}

/** Asks for more until `limit` reviews are left once deleted ones and repeated texts are taken out. */
async function different(view: LiveView, source: Source, limit: number): Promise<QuotedReview[]> {
  for (let count = limit + 5; ; count = Math.min(4 * count, MOST_CANDIDATES)) {
    const nearest = await source(count);
    const reviews = await view.reviews(nearest.map(({ key }) => key));
    const found = withoutRepeats(
      reviews.flatMap((review, place) => (review ? toQuoted(review, nearest[place].distance) : [])),
    );
    if (found.length >= limit || nearest.length < count || count === MOST_CANDIDATES) return found;
  }
}

/** The reviews whose h is nearest to e_i − e_u. */
export async function nearestReviews(
  view: LiveView,
  request: Request<"nearestReviews">,
): Promise<Result<"nearestReviews">> {
  const { catalogue, live } = view;
  const { scope, limit } = request;
  const rater = raterOf(view);
  if (catalogue.wasDeleted(request.item))
    throw new RevectorError("not-found", `The item "${request.item}" was deleted.`);
  const item = catalogue.numberOf(request.item);
  const [profile] = await view.profiles([request.user]);
  const target = rater.expectedReview(profile ?? NOBODY, item);
  const stored = await different(view, scope === "all" ? amongAll(view, target) : amongItem(view, target, item), limit);
  const farthest = stored[limit - 1]?.distance ?? Number.POSITIVE_INFINITY;
  const fresh: { review: LiveReview; distance: number }[] = [];
  await view.liveVectors.measure(
    rater,
    scope === "all" ? live.all() : live.ofItem(request.item),
    target,
    (review, distance) => {
      if (distance <= farthest && !catalogue.wasDeleted(review.item)) fresh.push({ review, distance });
    },
  );
  const nearer = fresh.sort((a, b) => a.distance - b.distance).slice(0, MOST_CANDIDATES);
  const reviews = [...stored, ...nearer.map(({ review, distance }) => toQuoted(review, distance))];
  return {
    rating: rater.rate(profile ?? NOBODY, item),
    known: { user: profile !== undefined, item: rater.knowsItem(item) },
    reviews: withoutRepeats(reviews.sort((a, b) => a.distance - b.distance)).slice(0, limit),
  };
}
