// The reviews nearest to the one that a user would write of an item: by default in what they are about and in how
// pleased they are, or else in TransRev's own space.
import type { QuotedReview } from "../api/explain.js";
import type { Call, Result } from "../api/operations.js";
import { RevectorError } from "../common/errors.js";
import type { LiveReview } from "../journal/changes.js";
import type { View } from "../live/view.js";
import { raterOf } from "../ratings/rater.js";
import type { StoredReview } from "../stores/contract/store.js";
import { EMPTY_PROFILE } from "../users/history.js";
import { type Interests, interestsOf } from "./interests.js";
import { loadPassageReader, type PassageReader } from "./reader.js";
import { wording } from "./sentences.js";
import { ratingOf, toQuoted } from "./shown.js";
import { ITEM_REVIEWS, ITEM_TOPICS } from "./tables.js";
import type { TermRows } from "./term-sum.js";
import { NO_TERMS, type Weighted } from "./term-vectors.js";
import { type Lookup, latestShown, nearestOf, transRevLookup } from "./transrev-lookup.js";

/** The search for different texts ends among this many of the nearest reviews. */
const MOST_CANDIDATES = 10_000;
/** `scope=all` searches the reviews of at least so many similar items. */
const SIMILAR_ITEMS = 10;
/** A review without a rating is taken to be this share of the scale from the prediction. */
const UNRATED_GAP = 0.25;

type Similar = (view: View, call: Call<"similar">) => Promise<Result<"similar">>;

const liveTerms = new WeakMap<LiveReview, number[]>();

/** Among the stored reviews of these items, of which the first is the one asked about, and the live ones `written`. */
async function contentLookup(
  view: View,
  reader: PassageReader,
  items: string[],
  written: LiveReview[],
  expected: { interests: Interests; rating: number },
): Promise<Lookup> {
  const { generation, catalogue } = view;
  const numbers = items.map((item) => catalogue.numberOf(item));
  const [rows, [own]] = await Promise.all([
    generation.read(ITEM_REVIEWS, numbers),
    generation.read(ITEM_TOPICS, numbers.slice(0, 1)),
  ]);
  for (const review of written) if (!liveTerms.has(review)) liveTerms.set(review, reader.termsOf(review));
  const { weights } = reader.model;
  const parts: Weighted[] = [
    [own ?? NO_TERMS, weights.item],
    ...expected.interests.parts.map(([vector, weight]): Weighted => [vector, weight * weights.user]),
  ];
  const target = reader.space.sumOf(parts);
  const length = target.norm() || 1;
  const { min, max } = raterOf(view).scale;
  // Between unit vectors ‖a − b‖² = 2 − 2 a·b, at most 2². The rating is one more dimension, as long as that.
  const squaresOf = (content: TermRows, ratings: ArrayLike<number>): number[] =>
    Array.from(content.scales, (_, at) => {
      const gap = Number.isNaN(ratings[at]) ? UNRATED_GAP : (ratings[at] - expected.rating) / (max - min || 1);
      return Math.max(0, 2 - (2 * target.dotRow(content, at)) / length) + (2 * gap) ** 2;
    });
  const columns = rows.flatMap((row) =>
    row ? { numbers: row.numbers, squares: squaresOf(row.content, row.ratings) } : [],
  );
  const squares = squaresOf(
    reader.space.rowsOf(written.map((review) => liveTerms.get(review) as number[])),
    written.map((review) => ratingOf(review) ?? Number.NaN),
  );
  return {
    stored: async (count) => nearestOf(columns, count),
    live: written.map((review, at) => ({ review, distance: Math.sqrt(squares[at]) })),
  };
}

/** Asks for more until `limit` reviews are left once those that may not be shown, and repeated texts, are taken out. */
async function different(
  view: View,
  { stored, live }: Lookup,
  limit: number,
  mayShow: (review: StoredReview) => boolean,
): Promise<QuotedReview[]> {
  for (let count = limit + 5; ; count = Math.min(4 * count, MOST_CANDIDATES)) {
    const nearest = await stored(count);
    const isLast = nearest.length < count || count === MOST_CANDIDATES;
    const records = await view.reviews(nearest.map(({ key }) => key));
    const candidates = [
      ...records.flatMap((review, index) => (review ? { review, distance: nearest[index].distance } : [])),
      ...live.filter(({ distance }) => isLast || distance <= nearest[count - 1].distance),
    ];
    const seen = new Set<string>();
    const found = candidates
      .sort((a, b) => a.distance - b.distance)
      .filter(({ review }) => seen.size < limit && mayShow(review) && seen.size < seen.add(wording(review)).size);
    if (found.length === limit || isLast) return found.map(({ review, distance }) => toQuoted(review, distance));
  }
}

/** `similar` finds the items whose reviews `scope=all` searches, through the store's vector index. */
export async function nearestReviews(
  view: View,
  call: Call<"nearestReviews">,
  similar: Similar,
): Promise<Result<"nearestReviews">> {
  const { catalogue, generation } = view;
  const { user, scope, limit } = call;
  const rater = raterOf(view);
  if (catalogue.wasDeleted(call.item)) throw new RevectorError("not-found", `The item "${call.item}" was deleted.`);
  const item = catalogue.numberOf(call.item);
  const [known] = await view.profiles([user]);
  const profile = known ?? EMPTY_PROFILE;
  const rating = rater.rate(profile, item);
  const inScope = (review: StoredReview): boolean =>
    scope === "item" || catalogue.listed.has(catalogue.numberOf(review.item));
  let reviews: QuotedReview[];
  if (call.model === "transrev") {
    const lookup = await transRevLookup(
      view,
      rater.expectedReview(profile, item),
      scope === "item" ? call.item : undefined,
    );
    reviews = await different(view, lookup, limit, inScope);
  } else {
    const reader = await generation.once(loadPassageReader);
    const [interests, others] = await Promise.all([
      interestsOf(view, reader, { user, profile }),
      scope === "all" && item >= 0
        ? similar(view, { item: call.item, limit: Math.max(SIMILAR_ITEMS, limit) })
        : undefined,
    ]);
    const items = [call.item, ...(others?.items ?? []).map(({ id }) => id)];
    const written = [view.live.ofItem(call.item), ...(scope === "all" ? [view.live.all()] : [])].flatMap(latestShown);
    const lookup = await contentLookup(view, reader, items, written, { interests, rating });
    // The user's own reviews would always be nearest, which would give their author away.
    const isOwn = ({ author }: StoredReview): boolean => author !== undefined && author === interests.author;
    reviews = await different(view, lookup, limit, (review) => inScope(review) && !isOwn(review));
  }
  return { rating, known: { user: known !== undefined, item: rater.knowsItem(item) }, reviews };
}
