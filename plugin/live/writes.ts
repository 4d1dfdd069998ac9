import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import { RevectorError } from "../errors.js";
import type { Scale } from "../generation/manifest.js";
import { LIMITS } from "../limits.js";
import { checkRating, raterOf } from "../ratings/checks.js";
import { toAttributes } from "../rows/attributes.js";
import { isGuest, type Review, reviewId } from "../rows/review.js";
import { isPublished } from "../rows/status.js";
import { parseTime } from "../rows/time.js";
import type { Journal } from "../stores/store.js";
import { NOBODY, type Profile } from "../users/profile.js";
import { authorOf, type Change, type ItemChange, type LiveReview, record } from "./changes.js";
import { replaces } from "./reviews.js";
import type { LiveView } from "./view.js";

type Row = Request<"addReviews">["reviews"][number];

function toReview(row: Row, place: string, scale: Scale): Review {
  checkRating(row.rating, scale, `${place}.rating`);
  const { item, rating } = row;
  const review = { id: row.id ?? undefined, user: row.user && !isGuest(row.user) ? row.user : undefined, item, rating };
  try {
    return { ...review, title: row.title ?? "", text: row.text ?? "", time: parseTime(row.time) };
  } catch (error) {
    throw error instanceof RevectorError ? new RevectorError("invalid", `${place}.time: ${error.message}`) : error;
  }
}

export async function addReviews(
  journal: Journal,
  view: LiveView,
  { reviews: rows }: Request<"addReviews">,
): Promise<Result<"addReviews">> {
  const { scale } = raterOf(view);
  const secret = await journal.secret();
  const now = Date.now();
  const reviews = rows.map((row, index): LiveReview => {
    const review = toReview(row, `reviews[${index}]`, scale);
    const author = review.user === undefined ? undefined : authorOf(secret, review.user);
    return { ...review, id: reviewId(review), time: review.time ?? now, author };
  });
  const profiles = await view.profiles(reviews.map(({ user = "" }) => user));
  const isLatest = (review: LiveReview, { items, times }: Profile = NOBODY): boolean =>
    replaces(review, times[Array.prototype.indexOf.call(items, view.catalogue.numberOf(review.item))]);
  const published = reviews.filter(
    (review, index) => isPublished(rows[index].status) && isLatest(review, profiles[index]),
  );
  const withdrawn = rows.filter((row) => !isPublished(row.status)).flatMap((row) => row.id ?? []);
  await record(journal, [
    ...published.sort((a, b) => a.time - b.time).map((review): Change => ({ kind: "review", review })),
    ...withdrawn.map((id): Change => ({ kind: "review-deleted", id })),
  ]);
  return { accepted: published.length, dropped: rows.length - published.length, ids: reviews.map(({ id }) => id) };
}

export async function putItem(journal: Journal, view: LiveView, { item, fields }: Request<"putItem">): Promise<object> {
  const { id = item, title, description, hidden, ...others } = fields;
  if (id !== item) throw new RevectorError("invalid", `id: "${id}" is not the item being changed, "${item}".`);
  const attributes = Object.entries(others).map(([name, value]) => ({
    name,
    attributes: toAttributes({ [name]: value }),
  }));
  if (
    attributes.flatMap((field) => [field, ...Object.keys(field.attributes).slice(1)]).length > LIMITS.attributesPerItem
  ) {
    throw new RevectorError(
      "too-large",
      `The item is past the attributesPerItem limit of ${LIMITS.attributesPerItem}.`,
    );
  }
  const changes: ItemChange[] = [{ item, kind: "presence", deleted: false }];
  if (!view.catalogue.holds(item)) changes.push({ item, kind: "added", added: true });
  if (hidden !== undefined) changes.push({ item, kind: "hidden", hidden: hidden ?? false });
  for (const [name, text] of [
    ["title", title],
    ["description", description],
  ] as const) {
    if (text !== undefined) changes.push({ item, kind: "text", name, text: text ?? undefined });
  }
  for (const field of attributes) changes.push({ item, kind: "attribute", ...field });
  await record(journal, changes);
  return {};
}

export async function deleteItem(journal: Journal, _: LiveView, { item }: Request<"deleteItem">): Promise<object> {
  await record(journal, [{ item, kind: "presence", deleted: true }]);
  return {};
}

export async function deleteReview(journal: Journal, _: LiveView, { id }: Request<"deleteReview">): Promise<object> {
  await record(journal, [{ kind: "review-deleted", id }]);
  return {};
}

export async function deleteUser(journal: Journal, _: LiveView, { user }: Request<"deleteUser">): Promise<object> {
  const author = authorOf(await journal.secret(), user);
  await record(journal, [{ kind: "erasure", author }]);
  await journal.forget(author);
  return {};
}
