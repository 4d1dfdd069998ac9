import type { QuotedReview } from "../api/answers.js";
import type { LiveReview } from "../live/changes.js";
import type { LiveView } from "../live/view.js";
import type { Profile } from "../users/profile.js";
import { toQuoted } from "./quoted.js";
import { scanOutwards } from "./scan.js";
import { ITEM_REVIEWS, type ItemReviews } from "./tables.js";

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
  let limit = Number.POSITIVE_INFINITY;
  scanOutwards(reviews, wanted.target, (squares, first) => {
    for (let at = 0; at < squares.length; at++) {
      if (squares[at] >= limit) continue;
      const place = first + at;
      const tier = tierOf(wanted, ratings[place], telling[place] === 1);
      const distance = Math.sqrt(squares[at]);
      if (!beats(tier, distance, best) || removed.has(numbers[place])) continue;
      best = { number: numbers[place], tier, distance };
      if (tier === 0) limit = squares[at];
    }
    return limit;
  });
  return best;
}

/** For each item, the review nearest to what this user would write, among those that explain the predicted rating best. */
export async function quote(
  view: LiveView,
  profile: Profile,
  items: ArrayLike<number>,
  ratings: ArrayLike<number>,
): Promise<(QuotedReview | undefined)[]> {
  const quotes = new Array<QuotedReview | undefined>(items.length).fill(undefined);
  const { rater } = view;
  if (!rater) return quotes;
  const tolerance = (rater.scale.max - rater.scale.min) / 4;
  const stored = await view.generation.read(ITEM_REVIEWS, items);
  const wanted = stored.map((_, place) => ({
    target: rater.expectedReview(profile, items[place]),
    rating: ratings[place],
    tolerance,
  }));
  const chosen: Omit<Choice, "number">[] = [];

  const removed = new Set<number>();
  for (let open = [...stored.keys()]; open.length > 0; ) {
    const choices: (Choice & { place: number })[] = [];
    for (const place of open) {
      const reviews = stored[place];
      const choice = reviews && choose(reviews, wanted[place], removed);
      if (choice) choices.push({ place, number: choice.number, tier: choice.tier, distance: choice.distance });
    }
    const reviews = await view.reviews(choices.map(({ number }) => number));
    open = [];
    choices.forEach(({ place, number, distance }, index) => {
      const review = reviews[index];
      if (review) {
        quotes[place] = toQuoted(review, distance);
        chosen[place] = choices[index];
      } else {
        removed.add(number);
        open.push(place);
      }
    });
  }

  if (view.live.isEmpty) return quotes;
  for (const place of wanted.keys()) {
    const live = view.live.ofItem(view.catalogue.idOf(items[place]));
    if (live.length === 0) continue;
    let best: LiveReview | undefined;
    await view.liveVectors.measure(rater, live, wanted[place].target, (review, distance, telling) => {
      const tier = tierOf(wanted[place], review.rating, telling);
      if (beats(tier, distance, chosen[place])) [best, chosen[place]] = [review, { tier, distance }];
    });
    if (best) quotes[place] = toQuoted(best, chosen[place].distance);
  }
  return quotes;
}
