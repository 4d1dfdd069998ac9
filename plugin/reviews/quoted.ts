import type { QuotedReview } from "../api/answers.js";
import type { StoredReview } from "../stores/store.js";
import { mask } from "../text/masking.js";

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
