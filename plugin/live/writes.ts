import type { Call, Result } from "../api/operations.js";
import { mapYielding } from "../common/async.js";
import { type Change, type LiveReview, record } from "../journal/changes.js";
import {
  aliasesOf,
  authorOf,
  contentDigest,
  hasOwnId,
  idKey,
  isGenerated,
  keyedId,
  tombstonesOf,
} from "../journal/ids.js";
import { checkRating, raterOf } from "../ratings/rater.js";
import { isGuest, isPending, isPublished, type Review, ZONE_LEAD_MS } from "../rows/review.js";
import { timeOfField } from "../rows/time.js";
import type { Scale } from "../stores/contract/manifest.js";
import type { Journal } from "../stores/contract/store.js";
import { USERS } from "../users/history.js";
import { reviewedItems } from "./fold-in.js";
import { productOf } from "./item-writes.js";
import { REVIEW_ALIASES } from "./reviews.js";
import type { View } from "./view.js";

type Row = Call<"addReviews">["reviews"][number];

function toReview(view: View, row: Row, path: string, scale: Scale): Review {
  checkRating(row.rating, scale, `${path}.rating`);
  const [item, rating] = [productOf(view, row.item), row.rating];
  const review = { id: row.id ?? undefined, user: row.user && !isGuest(row.user) ? row.user : undefined, item, rating };
  return { ...review, title: row.title ?? "", text: row.text ?? "", time: timeOfField(row.time, `${path}.time`) };
}

/** A user's review of an item, as it counts now. */
type Current = Pick<Review, "id" | "time"> & { isStored?: boolean };

async function currentReviews(view: View, reviews: readonly Review[]): Promise<(Current | undefined)[]> {
  const users = await view.generation.read(
    USERS,
    reviews.map(({ user = "" }) => user),
  );
  const numbers = await mapYielding(reviews, ({ item }, index) => {
    const user = users[index];
    return user?.reviews[reviewedItems(user).indexOf(view.catalogue.numberOf(item))];
  });
  const found = numbers.filter((number) => number !== undefined);
  const stored = new Map((await view.reviews(found)).map((review, index) => [found[index], review]));
  return mapYielding(reviews, ({ user = "", item }, index) => {
    const review = stored.get(numbers[index] ?? -1);
    return review ? { ...review, isStored: true } : view.live.ofUser(user).find((other) => other.item === item);
  });
}

type Outcome = { changes: Change[] } & ({ accepted: LiveReview } | { reason: string });

/** What one row changes. `current` is its user's review of that item so far. */
function outcomeOf(secret: string, review: Review, status: string | boolean, current?: Current): Outcome {
  const [shownId, isOwnId] = [keyedId(secret, review), hasOwnId(review)];
  const [id, currentId] = [shownId, current?.id ?? ""].map((each) => idKey(secret, each));
  const author = review.user && authorOf(secret, review.user);
  const isEdit = current !== undefined && (currentId === id || !isOwnId || isGenerated(current.id ?? ""));
  const aliases = [...new Set([...aliasesOf(secret, review), ...(isEdit ? [currentId] : [])])];
  const version = { kind: "version", id, isOwnId, aliases: aliases.filter((alias) => alias !== id), author } as const;
  if (!isPublished(status)) {
    const pending = isPending(`${status}`);
    // Without an id, a pending row may be a second review, and the first must count until that is approved.
    const changes: Change[] = pending && !review.id ? [] : [version, { kind: "review-deleted", id, pending }];
    return { changes, reason: "not published" };
  }
  // A stored time may be an export's local time, which lies up to some hours ahead.
  const earliest = (current?.time ?? Number.NaN) - (current?.isStored ? ZONE_LEAD_MS : 0);
  const isNamed = review.id !== undefined && currentId === id;
  if (!isNamed && (review.time ?? Number.NaN) < earliest) {
    return { changes: [], reason: "older than the user's review of this item" };
  }
  // Of two different reviews the later counts, so this one is dated no earlier than the one that it is to replace.
  const { time = Date.now() } = review;
  const isDatedEdit = isEdit && review.time !== undefined;
  const accepted = { ...review, id: shownId, author, time: isDatedEdit ? time : Math.max(time, current?.time ?? time) };
  const content = contentDigest(secret, review);
  return {
    changes: [
      { ...version, content },
      { kind: "review", id, review: accepted },
    ],
    accepted,
  };
}

export async function addReviews(
  journal: Journal,
  view: View,
  { reviews: rows }: Call<"addReviews">,
): Promise<Result<"addReviews">> {
  const { scale } = raterOf(view);
  const secret = await journal.secret();
  const reviews = await mapYielding(rows, (row, index) => toReview(view, row, `reviews[${index}]`, scale));
  const before = await currentReviews(view, reviews);
  /** By user and item: what earlier rows of this call have written. */
  const written = new Map<string, Current>();
  const changes: Change[] = [];
  const reasons: Result<"addReviews">["reasons"] = [];
  const ids = await mapYielding(reviews, (review, row) => {
    const pair = JSON.stringify([review.user, review.item]);
    const outcome = outcomeOf(secret, review, rows[row].status ?? "", written.get(pair) ?? before[row]);
    changes.push(...outcome.changes);
    if ("reason" in outcome) reasons.push({ row, reason: outcome.reason });
    else if (review.user) written.set(pair, outcome.accepted);
    return keyedId(secret, review);
  });
  await record(journal, changes);
  return { accepted: rows.length - reasons.length, dropped: reasons.length, ids, reasons };
}

export async function deleteReview(journal: Journal, view: View, call: Call<"deleteReview">): Promise<object> {
  const secret = await journal.secret();
  const [stored = call] = await view.generation.read(REVIEW_ALIASES, [idKey(secret, call.id)]);
  const ids = new Set([call, stored].map(({ id }) => idKey(secret, id)));
  await record(
    journal,
    [...ids].map((id) => ({ kind: "review-deleted", id })),
  );
  return {};
}

export async function deleteUser(journal: Journal, view: View, { user }: Call<"deleteUser">): Promise<object> {
  const secret = await journal.secret();
  const author = authorOf(secret, user);
  // The live reviews are about to be forgotten, and an export may still bring them.
  const digests = [...view.live.ofAuthor(author)].flatMap((review) => tombstonesOf(secret, review));
  if (digests.length > 0) await record(journal, [{ kind: "tombstones", digests }]);
  // Forgetting first means that a crash cannot leave the text of a user who looks erased. The second time catches a
  // review that was sent in between.
  const forget = (): Promise<unknown> => Promise.all([journal.forget(author), view.events.forget(user)]);
  await forget();
  await record(journal, [{ kind: "erasure", author }]);
  await forget();
  return {};
}
