// The reviews nearest to the one that a user would write of an item: by default in what they are about and in how
// pleased they are, or else in TransRev's own space.
import type { QuotedReview } from "../api/explain.js";
import type { Call, Result } from "../api/operations.js";
import { RevectorError } from "../common/errors.js";
import { productOf } from "../live/item-writes.js";
import type { View } from "../live/view.js";
import { raterOf } from "../ratings/rater.js";
import type { StoredReview } from "../stores/contract/store.js";
import { EMPTY_PROFILE } from "../users/history.js";
import { contentLookup } from "./content-lookup.js";
import { interestsOf } from "./interests.js";
import type { Lookup } from "./lookup.js";
import { loadPassageReader } from "./reader.js";
import { wording } from "./sentences.js";
import { toQuoted } from "./shown.js";
import { transRevLookup } from "./transrev-lookup.js";

/** The search for different texts ends among this many of the nearest reviews. */
const MOST_CANDIDATES = 10_000;
/** `scope=all` measures every review of so many similar items, beside those that the index of reviews finds. */
const SIMILAR_ITEMS = 10;

type Similar = (view: View, call: Call<"similar">) => Promise<Result<"similar">>;

/** Asks for more until `limit` reviews are left once those that may not be shown, and repeated texts, are taken out. */
async function different(
  view: View,
  { stored, measured }: Lookup,
  limit: number,
  mayShow: (review: StoredReview) => boolean,
): Promise<QuotedReview[]> {
  for (let count = limit + 5; ; count = Math.min(4 * count, MOST_CANDIDATES)) {
    const nearest = await stored(count);
    const isLast = nearest.length < count || count === MOST_CANDIDATES;
    const records = await view.reviews(nearest.map(({ key }) => key));
    const candidates = [
      ...records.flatMap((review, index) => (review ? { review, distance: nearest[index].distance } : [])),
      ...measured.filter(({ distance }) => isLast || distance <= nearest[count - 1].distance),
    ];
    const seen = new Set<string>();
    const found = candidates
      .sort((a, b) => a.distance - b.distance)
      .filter(({ review }) => seen.size < limit && mayShow(review) && seen.size < seen.add(wording(review)).size);
    if (found.length === limit || isLast) return found.map(({ review, distance }) => toQuoted(review, distance));
  }
}

/** `similar` finds the items that are like this one, through the store's vector index. */
export async function nearestReviews(
  view: View,
  call: Call<"nearestReviews">,
  similar: Similar,
): Promise<Result<"nearestReviews">> {
  const { catalogue, generation } = view;
  const { user, scope, limit } = call;
  const rater = raterOf(view);
  if (catalogue.wasDeleted(call.item)) throw new RevectorError("not-found", `The item "${call.item}" was deleted.`);
  const id = productOf(view, call.item);
  const item = catalogue.numberOf(id);
  const [known] = await view.profiles([user]);
  const profile = known ?? EMPTY_PROFILE;
  const rating = rater.rate(profile, item);
  const inScope = (review: StoredReview): boolean =>
    scope === "item" || catalogue.listed.has(catalogue.numberOf(review.item));
  let reviews: QuotedReview[];
  if (call.model === "transrev") {
    const lookup = await transRevLookup(view, rater.expectedReview(profile, item), scope === "item" ? id : undefined);
    reviews = await different(view, lookup, limit, inScope);
  } else {
    const reader = await generation.once(loadPassageReader);
    const [interests, others] = await Promise.all([
      interestsOf(view, reader, { user, profile }),
      scope === "all" && item >= 0 ? similar(view, { item: id, limit: SIMILAR_ITEMS }) : undefined,
    ]);
    const all = scope === "all" ? { limit, similar: others?.items.map((other) => other.id) ?? [] } : undefined;
    const lookup = await contentLookup(view, reader, { item: id, interests, rating, all });
    // The user's own reviews would always be nearest, which would give their author away.
    const isOwn = ({ author }: StoredReview): boolean => author !== undefined && author === interests.author;
    reviews = await different(view, lookup, limit, (review) => inScope(review) && !isOwn(review));
  }
  return { rating, known: { user: known !== undefined, item: rater.knowsItem(item) }, reviews };
}
