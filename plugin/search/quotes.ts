// Picks the quote of each hit: from its description, or from a review if that has more of the query.

import { authorOfUser } from "../explain/interests.js";
import { isPresentable } from "../explain/presentable.js";
import { openingOf } from "../explain/sentences.js";
import { languageFilter, ratingOf } from "../explain/shown.js";
import type { View } from "../live/view.js";
import { type Excerpt, loadExcerpts, type WeightedTerm } from "./excerpts.js";
import { DENSE_FEATURES, PASSAGES, type StoredDocument } from "./model.js";
import { flipPassage, UNQUOTABLE } from "./postings.js";

export interface SearchQuote {
  text: string;
  field: StoredDocument["field"];
  rating?: number;
}

export interface QuoteWanted {
  item: number;
  /** Of the item's own row. */
  description?: string;
  /** The reviews and documents that have words of the query, the most promising first. */
  sources: number[];
  /** The query's terms that the item has. */
  terms: WeightedTerm[];
}

/**
 * Where no text that may be shown has a word of the query, the opening of a description still says what the item is.
 * `quoted` holds the openings of the quotes that the list already has, and gains the new ones. Nobody is quoted their
 * own review.
 */
export async function quotesFor(
  view: View,
  wanted: readonly QuoteWanted[],
  { language, user, quoted }: { language?: string; user?: string; quoted: Set<string> },
): Promise<(SearchQuote | undefined)[]> {
  const { generation } = view;
  if (generation.manifest.domains.length === 0 && wanted.every(({ description }) => !description)) return [];
  const features = await generation.read(
    DENSE_FEATURES,
    wanted.map(({ item }) => item),
  );
  const described = features.map((each) => each?.described ?? UNQUOTABLE);
  const all = [...wanted.flatMap(({ sources }) => sources), ...described];
  const [numbers, passageNumbers] = [all, all.map(flipPassage)].map((each) => each.filter((number) => number >= 0));
  const [excerpts, reviews, passages] = await Promise.all([
    generation.once(loadExcerpts),
    view.reviews(numbers),
    generation.read(PASSAGES, passageNumbers),
  ]);
  const { reader } = excerpts;
  const [isInLanguage, author] = await Promise.all([languageFilter(reader, language), authorOfUser(view, user)]);
  const passageOf = (source: number): StoredDocument | undefined =>
    passages[passageNumbers.indexOf(flipPassage(source))];
  // A document of the domain `review` has no rating, and is often a critic's neutral prose. So its excerpt alone is judged.
  const isFit = (passage: StoredDocument, excerpt: Excerpt): boolean =>
    reader.sentencesOf(excerpt.text).every((sentence) => isPresentable(sentence) && !reader.mayComplain(sentence)) &&
    isInLanguage({ title: "", text: passage.text });

  return wanted.map(({ description, sources, terms }, at) => {
    let best: SearchQuote | undefined;
    let most = -1;
    const offer = (excerpt: Excerpt | undefined, field: SearchQuote["field"], rating?: number): void => {
      if (!excerpt || excerpt.weight <= most || quoted.has(openingOf(excerpt.text))) return;
      most = excerpt.weight;
      best = { text: excerpt.text, field, rating };
    };
    const own = description || passageOf(described[at])?.text;
    if (own) offer(excerpts.ofDescription(own, terms), "description");
    for (const source of sources) {
      const [review, passage] = [reviews[numbers.indexOf(source)], passageOf(source)];
      if (review && (author === undefined || review.author !== author) && isInLanguage(review)) {
        offer(excerpts.ofReview(review, terms), "review", ratingOf(review));
      } else if (passage && passage.text !== own) {
        const excerpt = excerpts.ofDescription(passage.text, terms);
        if (excerpt && (passage.field === "description" || isFit(passage, excerpt))) offer(excerpt, passage.field);
      }
    }
    if (best) quoted.add(openingOf(best.text));
    return best;
  });
}
