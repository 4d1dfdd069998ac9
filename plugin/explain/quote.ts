import type { QuotedReview } from "../api/explain.js";
import type { LiveReview } from "../journal/changes.js";
import type { View } from "../live/view.js";
import { squaredDistances } from "../numeric/distances.js";
import type { StoredReview } from "../stores/contract/store.js";
import { mask } from "../text/masking.js";
import type { Profile } from "../users/history.js";
import { ITEM_REVIEWS, type ItemReviews } from "./item-reviews.js";
import { loadLiveVectors } from "./live-vectors.js";

interface Wanted {
  target: Float32Array;
  rating: number;
  /** How far a review's rating may be from the prediction: a quarter of the scale. */
  tolerance: number;
}

/** Lower is better: a review that agrees with the prediction comes first, then one that says something. */
function tierOf(wanted: Wanted, rating: number, telling: boolean): number {
  return (Math.abs(rating - wanted.rating) <= wanted.tolerance ? 0 : 2) + (telling ? 0 : 1);
}

interface Choice {
  number: number;
  tier: number;
  distance: number;
}

function beats(tier: number, distance: number, other?: Omit<Choice, "number">): boolean {
  return !other || tier < other.tier || (tier === other.tier && distance < other.distance);
}

function choose(reviews: ItemReviews, wanted: Wanted, removed: Set<number>): Choice | undefined {
  const { numbers, ratings, telling } = reviews;
  let best: Choice | undefined;
  const squares = squaredDistances(wanted.target, reviews.vectors);
  for (let at = 0; at < squares.length; at++) {
    const tier = tierOf(wanted, ratings[at], telling[at] === 1);
    const distance = Math.sqrt(squares[at]);
    if (beats(tier, distance, best) && !removed.has(numbers[at])) best = { number: numbers[at], tier, distance };
  }
  return best;
}

/** For each item, the review nearest to what this user would write, among those that explain the predicted rating best. */
export async function quote(
  view: View,
  profile: Profile,
  items: ArrayLike<number>,
  ratings: ArrayLike<number>,
): Promise<(QuotedReview | undefined)[]> {
  const quotes = new Array<QuotedReview | undefined>(items.length).fill(undefined);
  const { rater } = view;
  if (!rater) return quotes;
  const tolerance = (rater.scale.max - rater.scale.min) / 4;
  const stored = await view.generation.read(ITEM_REVIEWS, items);
  const wanted = stored.map((_, position) => ({
    target: rater.expectedReview(profile, items[position]),
    rating: ratings[position],
    tolerance,
  }));
  const chosen: Omit<Choice, "number">[] = [];

  const removed = new Set<number>();
  for (let open = [...stored.keys()]; open.length > 0; ) {
    const choices: (Choice & { position: number })[] = [];
    for (const position of open) {
      const reviews = stored[position];
      const choice = reviews && choose(reviews, wanted[position], removed);
      if (choice) choices.push({ position, number: choice.number, tier: choice.tier, distance: choice.distance });
    }
    const reviews = await view.reviews(choices.map(({ number }) => number));
    open = [];
    choices.forEach(({ position, number, distance }, index) => {
      const review = reviews[index];
      if (review) {
        quotes[position] = toQuoted(review, distance);
        chosen[position] = choices[index];
      } else {
        removed.add(number);
        open.push(position);
      }
    });
  }

  if (view.live.isEmpty) return quotes;
  for (const position of wanted.keys()) {
    const live = view.live.ofItem(view.catalogue.idOf(items[position]));
    if (live.length === 0) continue;
    let best: LiveReview | undefined;
    const liveVectors = await view.generation.once(loadLiveVectors);
    await liveVectors.measure(rater, live, wanted[position].target, (review, distance, telling) => {
      const tier = tierOf(wanted[position], review.rating, telling);
      if (beats(tier, distance, chosen[position])) [best, chosen[position]] = [review, { tier, distance }];
    });
    if (best) quotes[position] = toQuoted(best, chosen[position].distance);
  }
  return quotes;
}

const masked = new WeakMap<StoredReview, { title: string; text: string }>();

/** A review as an answer shows it: no author, no contact details. */
export function toQuoted(review: StoredReview, distance: number): QuotedReview {
  let shown = masked.get(review);
  if (!shown) {
    shown = { title: mask(review.title), text: mask(review.text) };
    masked.set(review, shown);
  }
  return { id: review.id, item: review.item, title: shown.title, text: shown.text, rating: review.rating, distance };
}
