// A review as an answer shows it.
import type { QuotedReview } from "../api/explain.js";
import type { StoredReview } from "../stores/contract/store.js";
import { languageDetector } from "../text/language.js";
import type { PassageReader } from "./reader.js";
import { quotedText, shownReview, type Written } from "./sentences.js";

/** Undefined for a review without one. */
export function ratingOf({ rating }: { rating?: number }): number | undefined {
  return Number.isFinite(rating) ? rating : undefined;
}

/** With no author and no contact details. */
export function toQuoted(review: StoredReview, distance: number, { title, text } = shownReview(review)): QuotedReview {
  return { id: review.id, item: review.item, title, text, rating: ratingOf(review), distance };
}

const languages = new WeakMap<Written, string>();
const always = (): boolean => true;

/** Tells whether a review is in a language. One too short to tell is taken to be in the shop's. */
export async function languageFilter(reader: PassageReader, language?: string): Promise<(review: Written) => boolean> {
  if (language === undefined) return always;
  const languageOf = await languageDetector();
  return (review) => {
    if (!languages.has(review)) languages.set(review, languageOf(quotedText(review)) ?? reader.model.language);
    return languages.get(review) === language;
  };
}
