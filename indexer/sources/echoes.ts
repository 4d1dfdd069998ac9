import { aliasOf, type Review, reviewId } from "../../plugin/rows/review.js";
import type { Draft, Part } from "./draft.js";

export type Written = Pick<Review, "user" | "item" | "title" | "text">;

/** Who wrote what about which item: all that is sure to be the same when a live review arrives in an export. */
export function wordsOf({ user, item, title, text }: Written): string {
  return JSON.stringify([user, item, ...[title, text].map((part) => part.replace(/\s+/g, " ").trim())]);
}

/** Whether the shop gave the review its id. A live review that came without one has been given a hash. */
function hasOwnId(review: Review): boolean {
  return Boolean(review.id) && review.id !== aliasOf(review) && review.id !== reviewId({ ...review, id: undefined });
}

/** Whether two reviews with the same words are one. Many guests give the same bare rating, so that says nothing. */
export function areOne(live: Review, exported: Pick<Review, "id">): boolean {
  return aliasOf(live) !== undefined && !(exported.id && hasOwnId(live));
}

/**
 * Drops the exported rows that repeat a live review under another id or time. The live one stays, because the shop
 * knows it by the id that the API answered with.
 */
export function dropEchoes(draft: Draft, { start, end }: Part): void {
  const { user, item } = draft.reviews;
  const live = new Map<string, Review>();
  const raters = new Map<number, Set<number>>();
  for (let row = start; row < end; row++) {
    if (!draft.isKept(row)) continue;
    const review = draft.reviewAt(row);
    live.set(wordsOf(review), review);
    raters.set(item[row], (raters.get(item[row]) ?? new Set<number>()).add(user[row]));
  }
  for (let row = 0; row < start && live.size > 0; row++) {
    if (!draft.isKept(row) || !raters.get(item[row])?.has(user[row])) continue;
    const exported = draft.reviewAt(row);
    const words = wordsOf(exported);
    const review = live.get(words);
    if (review?.rating !== exported.rating || !areOne(review, exported)) continue;
    draft.drop(row, "repeated review");
    live.delete(words);
  }
}
