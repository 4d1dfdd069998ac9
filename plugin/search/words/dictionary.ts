// A generation's words as they are stored, and the look-up structures that are built from them once.

import { inSlices, mapYielding } from "../../common/async.js";
import type { RowGroups } from "../../numeric/groups.js";
import { Compounds, mayBeCompound } from "./compounds.js";
import { parseSynonyms, type Synonyms } from "./synonyms.js";
import { indexTitles, type Titles } from "./titles.js";
import { type StoredWords, WordList } from "./word-list.js";
import { WordParts } from "./word-parts.js";

const WORDS_AT_ONCE = 10_000;

export interface StoredLexicon {
  language: string;
  /** Their holders are items. */
  catalogue: StoredWords;
  /** The words that only reviews have. Their holders are reviews, each by another customer. */
  reviews: StoredWords;
  /** The item of each of those holders, in the same layout. */
  reviewedItems: Int32Array;
  /** For each item, the indexes in `catalogue` of its title's words. */
  titles: RowGroups;
  /** In the format of Solr's synonym files. */
  synonyms: string;
}

export interface Dictionary extends Pick<StoredLexicon, "language" | "reviewedItems"> {
  catalogue: WordList;
  reviews: WordList;
  titles: Titles;
  compounds: Compounds;
  synonyms: Synonyms;
}

/** It yields on the way, since another generation may be serving. */
export async function dictionaryOf(stored: StoredLexicon): Promise<Dictionary> {
  const { language, reviewedItems } = stored;
  const [catalogue, reviews] = [new WordList(stored.catalogue), new WordList(stored.reviews)];
  const long: string[] = [];
  for (const { folded } of [stored.catalogue, stored.reviews])
    await mapYielding(folded, (word) => mayBeCompound(word) && long.push(word));
  const parts = await inSlices(long.length, WORDS_AT_ONCE, (start, end) => [new WordParts(long.slice(start, end))]);
  const hasTerm = (term: string): boolean => catalogue.withTerm(term).length + reviews.withTerm(term).length > 0;
  return {
    language,
    reviewedItems,
    catalogue,
    reviews,
    titles: await indexTitles(stored.titles, catalogue.size),
    compounds: new Compounds(parts, hasTerm, language),
    synonyms: parseSynonyms(stored.synonyms, language),
  };
}
