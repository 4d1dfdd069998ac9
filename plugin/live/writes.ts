import type { Call, Result } from "../api/operations.js";
import { spelling } from "../catalogue/tables.js";
import { mapYielding, TimeSlice, yieldToEventLoop } from "../common/async.js";
import { RevectorError } from "../common/errors.js";
import { LIMITS } from "../common/limits.js";
import { authorOf, type Change, type ItemChange, record } from "../journal/changes.js";
import { checkRating, raterOf } from "../ratings/rater.js";
import { toAttributes } from "../rows/attributes.js";
import { plainText } from "../rows/markup.js";
import { aliasOf, isGuest, isPending, isPublished, type Review, reviewId } from "../rows/review.js";
import { parseTime } from "../rows/time.js";
import type { Scale } from "../stores/contract/manifest.js";
import type { Journal } from "../stores/contract/store.js";
import { EMPTY_PROFILE, type Profile } from "../users/history.js";
import { replaces } from "./reviews.js";
import type { View } from "./view.js";

type Row = Call<"addReviews">["reviews"][number];

function toReview(row: Row, path: string, scale: Scale): Review {
  checkRating(row.rating, scale, `${path}.rating`);
  const { item, rating } = row;
  const review = { id: row.id ?? undefined, user: row.user && !isGuest(row.user) ? row.user : undefined, item, rating };
  try {
    return { ...review, title: row.title ?? "", text: row.text ?? "", time: parseTime(row.time) };
  } catch (error) {
    throw error instanceof RevectorError ? new RevectorError("invalid", `${path}.time: ${error.message}`) : error;
  }
}

function ratedAt(view: View, item: string, { items, times }: Profile = EMPTY_PROFILE): number | undefined {
  return times[Array.prototype.indexOf.call(items, view.catalogue.numberOf(item))];
}

export async function addReviews(
  journal: Journal,
  view: View,
  { reviews: rows }: Call<"addReviews">,
): Promise<Result<"addReviews">> {
  const { scale } = raterOf(view);
  const secret = await journal.secret();
  const reviews = await mapYielding(rows, (row, index) => toReview(row, `reviews[${index}]`, scale));
  const profiles = await view.profiles(reviews.map(({ user = "" }) => user));
  const now = Date.now();
  const ids = await mapYielding(reviews, reviewId);
  const changes: Change[] = [];
  const latest = new Map<string, number>();
  let accepted = 0;
  const slice = new TimeSlice();
  for (const [index, review] of reviews.entries()) {
    if (slice.isDue()) await yieldToEventLoop();
    const [id, status] = [ids[index], rows[index].status ?? ""];
    const author = review.user === undefined ? undefined : authorOf(secret, review.user);
    const alias = aliasOf(review);
    if (alias && alias !== id) changes.push({ kind: "alias", id, alias, author });
    if (!isPublished(status)) {
      const pending = isPending(`${status}`);
      // Without an id, a pending row may be a second review, and the first must count until that is approved.
      if (review.id || !pending) changes.push({ kind: "review-deleted", id, pending });
      continue;
    }
    const earlier = latest.get(id) ?? ratedAt(view, review.item, profiles[index]);
    // An export's local times, read as UTC, can lie hours ahead.
    const written = { ...review, id, author, time: review.time ?? Math.max(now, earlier || 0) };
    if (!replaces(written, earlier)) continue;
    latest.set(id, written.time);
    changes.push({ kind: "review", review: written });
    accepted++;
  }
  await record(journal, changes);
  return { accepted, dropped: rows.length - accepted, ids };
}

/** Names are matched to the catalogue's in any case and spacing: a second spelling would leave filters the old value. */
async function attributeChanges(view: View, item: string, fields: object): Promise<ItemChange[]> {
  const spell = await spelling(view.generation);
  const changes = Object.entries(fields).map(([written, value]) => {
    const name = spell(written);
    if (/^(?:title|description|hidden)$/i.test(name)) {
      throw new RevectorError("invalid", `${written}: must be written "${name.toLowerCase()}".`);
    }
    const values = Object.entries(toAttributes({ [name]: value })).map(([inner, each]) => [spell(inner), each]);
    return { item, kind: "attribute" as const, name, attributes: Object.fromEntries(values) };
  });
  const count = changes.reduce((sum, { attributes }) => sum + Math.max(1, Object.keys(attributes).length), 0);
  if (count > LIMITS.attributesPerItem) {
    throw new RevectorError(
      "too-large",
      `The item is past the attributesPerItem limit of ${LIMITS.attributesPerItem}.`,
    );
  }
  return changes;
}

export async function putItem(journal: Journal, view: View, { item, fields }: Call<"putItem">): Promise<object> {
  const { id = item, title, description, hidden, ...others } = fields;
  if (id !== item) throw new RevectorError("invalid", `id: "${id}" is not the item being changed, "${item}".`);
  const changes: ItemChange[] = [{ item, kind: "presence", deleted: false }];
  if (!view.catalogue.holds(item)) changes.push({ item, kind: "added", added: true });
  if (hidden !== undefined) changes.push({ item, kind: "hidden", hidden: hidden ?? undefined });
  for (const [name, text] of [
    ["title", title],
    ["description", description],
  ] as const) {
    if (text !== undefined) changes.push({ item, kind: "text", name, text: text ? plainText(text) : undefined });
  }
  await record(journal, [...changes, ...(await attributeChanges(view, item, others))]);
  return {};
}

export async function deleteItem(journal: Journal, _: View, { item }: Call<"deleteItem">): Promise<object> {
  await record(journal, [{ item, kind: "presence", deleted: true }]);
  return {};
}

export async function deleteReview(journal: Journal, _: View, { id }: Call<"deleteReview">): Promise<object> {
  await record(journal, [{ kind: "review-deleted", id }]);
  return {};
}

export async function deleteUser(journal: Journal, _: View, { user }: Call<"deleteUser">): Promise<object> {
  const author = authorOf(await journal.secret(), user);
  // Forgetting first means that a crash cannot leave the text of a user who looks erased. The second time catches a
  // review that was sent in between.
  await journal.forget(author);
  await record(journal, [{ kind: "erasure", author }]);
  await journal.forget(author);
  return {};
}
