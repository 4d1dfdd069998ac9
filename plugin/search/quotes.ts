// Picks the quote of each hit: from its description, or from a review if that has more of the query.

import { languageFilter } from "../explain/quotes.js";
import { type Excerpt, loadPassageReader } from "../explain/reader.js";
import type { View } from "../live/view.js";
import type { StoredReview } from "../stores/contract/store.js";
import { DENSE_FEATURES, PASSAGES, type Passage } from "./model.js";
import { flipPassage, UNQUOTABLE } from "./postings.js";

export interface Quote {
  text: string;
  field: Passage["field"];
  rating?: number;
}

export interface QuoteWanted {
  item: number;
  /** Of the item's own row. */
  description?: string;
  /** The reviews and documents that have words of the query, the most promising first. */
  sources: number[];
  weightOf(word: string): number;
}

/**
 * Where no text that may be shown has a word of the query, the opening of a description still says what the item is.
 * `quoted` holds the reviews' passages that the list already has, and gains the new ones.
 */
export async function quotesFor(
  view: View,
  wanted: readonly QuoteWanted[],
  { language, quoted }: { language?: string; quoted: Set<string> },
): Promise<(Quote | undefined)[]> {
  const { generation } = view;
  if (generation.manifest.domains.length === 0 && wanted.every(({ description }) => !description)) return [];
  const features = await generation.read(
    DENSE_FEATURES,
    wanted.map(({ item }) => item),
  );
  const described = features.map((each) => each?.described ?? UNQUOTABLE);
  const all = [...wanted.flatMap(({ sources }) => sources), ...described];
  const [numbers, passageNumbers] = [all, all.map(flipPassage)].map((each) => each.filter((number) => number >= 0));
  const [reader, reviews, passages] = await Promise.all([
    generation.once(loadPassageReader),
    view.reviews(numbers),
    generation.read(PASSAGES, passageNumbers),
  ]);
  const isInLanguage = await languageFilter(reader, language);
  const fromReview = (review: StoredReview, weightOf: QuoteWanted["weightOf"]): Excerpt | undefined => {
    const excerpt = isInLanguage(review) ? reader.bestPassage(review, weightOf) : undefined;
    return excerpt && !quoted.has(excerpt.text) ? excerpt : undefined;
  };
  const passageOf = (source: number): Passage | undefined => passages[passageNumbers.indexOf(flipPassage(source))];

  return wanted.map(({ description, sources, weightOf }, at) => {
    const own = description || passageOf(described[at])?.text;
    let best: Excerpt | undefined = own ? reader.bestExcerpt(own, weightOf) : undefined;
    let from: Omit<Quote, "text"> = { field: "description" };
    for (const source of sources) {
      const [review, passage] = [reviews[numbers.indexOf(source)], passageOf(source)];
      const excerpt = review
        ? fromReview(review, weightOf)
        : passage && passage.text !== own && reader.bestExcerpt(passage.text, weightOf);
      if (!excerpt || excerpt.weight <= (best?.weight ?? 0)) continue;
      best = excerpt;
      from = { field: passage?.field ?? "review", ...(Number.isFinite(review?.rating) && { rating: review?.rating }) };
    }
    if (best && from.rating !== undefined) quoted.add(best.text);
    return best && { text: best.text, ...from };
  });
}
