// The default explanation: the reviews nearest to the expected one in what they are about, in how pleased they are,
// and in having something to say.
import { mapYielding } from "../common/async.js";
import type { View } from "../live/view.js";
import type { StoredReview } from "../stores/contract/store.js";
import type { Interests } from "./interests.js";
import { type Lookup, latestShown, nearestOf } from "./lookup.js";
import type { PassageReader } from "./reader.js";
import { nearReviews } from "./review-index.js";
import { ITEM_REVIEWS, ITEM_TOPICS } from "./tables.js";
import type { TermRows } from "./term-sum.js";
import { brevityOf, NO_TERMS, type Weighted } from "./term-vectors.js";

/** A review without a rating is taken to be this share of the scale from the prediction. */
const UNRATED_GAP = 0.25;
/** The index is asked for so many candidates for each review that is wanted, and for so many more. */
const CANDIDATES = { each: 2, more: 30 };

export interface ContentQuery {
  item: string;
  interests: Interests;
  /** The predicted rating. */
  rating: number;
  /** For a search of all reviews: how many are wanted, and the items whose reviews are likeliest to be near. */
  all?: { limit: number; similar: string[] };
}

/** Between unit vectors ‖a − b‖² = 2 − 2 a·b, at most 2². The rating and brevity are two more dimensions, as long as that. */
function squaredDistance(cosine: number, gap: number, brevity: number): number {
  return Math.max(0, 2 - 2 * cosine) + 4 * (gap * gap + brevity * brevity);
}

const knownTerms = new WeakMap<StoredReview, number[]>();

function termsOf(reader: PassageReader, review: StoredReview): number[] {
  if (!knownTerms.has(review)) knownTerms.set(review, reader.termsOf(review));
  return knownTerms.get(review) as number[];
}

export async function contentLookup(view: View, reader: PassageReader, query: ContentQuery): Promise<Lookup> {
  const { generation, catalogue, live } = view;
  const { space, model } = reader;
  const { all } = query;
  const items = [query.item, ...(all?.similar ?? [])].map((item) => catalogue.numberOf(item));
  const [rows, [topics = NO_TERMS]] = await Promise.all([
    generation.read(ITEM_REVIEWS, items),
    generation.read(ITEM_TOPICS, items.slice(0, 1)),
  ]);
  const parts: Weighted[] = [
    [topics, model.weights.item],
    ...query.interests.parts.map(([vector, weight]): Weighted => [vector, weight * model.weights.user]),
  ];
  const length = space.sumOf(parts).norm() || 1;
  const expected = reader.heightOf(query.rating) || 0;

  const reviews: StoredReview[] = latestShown(live.ofItem(query.item));
  if (all) {
    const found = await nearReviews(
      generation,
      space.sumOf(parts).heaviest(() => 1 / length),
      CANDIDATES.each * all.limit + CANDIDATES.more,
      (cosine, height) => squaredDistance(cosine, height - expected, 0),
    );
    reviews.push(...latestShown(live.all()), ...(await view.reviews(found)).filter((review) => review !== undefined));
  }
  const content = space.rowsOf(await mapYielding(reviews, (review) => termsOf(reader, review)));

  const target = space.sumOf(parts);
  const squareAt = (vectors: TermRows, row: number, rating: number): number => {
    const gap = reader.heightOf(rating) - expected;
    const cosine = target.dotRow(vectors, row) / length;
    return squaredDistance(cosine, Number.isNaN(gap) ? UNRATED_GAP : gap, brevityOf(vectors, row));
  };
  const columns = rows
    .filter((row) => row !== undefined)
    .map((row) => ({
      numbers: row.numbers,
      squares: Array.from(row.ratings, (rating, at) => squareAt(row.content, at, rating)),
    }));
  return {
    stored: async (count) => nearestOf(columns, count),
    measured: reviews.map((review, at) => ({
      review,
      distance: Math.sqrt(squareAt(content, at, review.rating)),
    })),
  };
}
