// What ranking reads. A server answers from the stored generation with live writes applied, and training from an index
// in memory that lacks the held-out requests. Both then run the same `rank`, so what is measured is what is served.

import { mapYielding, yieldToEventLoop } from "../common/async.js";
import type { Hit } from "../domains/spaces.js";
import type { ItemSet } from "../numeric/item-set.js";
import { tokenize } from "../text/tokens.js";
import type { DenseScorer } from "./dense-signals.js";
import type { SearchModel, Term } from "./model.js";
import { type Clause, MAX_TERMS, MAX_WORDS, parseQuery, type Query, SLOW_QUERY, weighQuery } from "./query.js";
import { unknownTerms } from "./words/keywords.js";
import { hasAny, type Lexicon } from "./words/lexicon.js";
import { inflections } from "./words/variants.js";

/** The optional sentence encoder. */
export interface SearchEncoder {
  encode(text: string): Promise<Float32Array | undefined>;
  nearest(vector: Float32Array, rules: { count: number; allowed: ItemSet }): Promise<Hit[]>;
  /** For each item, its `ENCODER_FEATURES`. */
  signals(vector: Float32Array, items: readonly number[]): Promise<number[][]>;
}

export interface SearchIndex {
  readonly encoder: SearchEncoder | undefined;
  readonly model: SearchModel;
  readonly lexicon: Lexicon;
  readonly dense: DenseScorer;
  /** The row of each term, or undefined where no item has it. */
  terms(keys: readonly string[]): Promise<(Term | undefined)[]>;
  /** The same clauses with every posting, where a term's row holds only the strongest. */
  withFullPostings(clauses: Clause[]): Promise<Clause[]>;
  /** The items whose title or code has this hash. */
  named(hash: number): number[];
  /** The allowed items nearest to a query in a domain's space, scored by cosine. */
  nearest(domain: string, query: Query, rules: { count: number; allowed: ItemSet }): Promise<Hit[]>;
  /** Whether live writes have changed the item's text or taken a review from it, so that its vectors are out of date. */
  isStale(item: number): boolean;
}

/** A text as a query, but for the sentence encoder's vector. */
export async function sparseQueryOf(index: SearchIndex, text: string): Promise<Query> {
  const { lexicon } = index;
  const words = tokenize(text).slice(0, MAX_WORDS);
  const isSlow = words.length > SLOW_QUERY;
  // The lexicon remembers each word, so that the steps below are quick.
  if (isSlow) await mapYielding(words, (word) => inflections(lexicon, word));
  const unknown = unknownTerms(lexicon, words).slice(0, MAX_TERMS);
  const unshown = new Map<string, Int32Array>();
  (unknown.length > 0 ? await index.terms(unknown) : []).forEach((row, at) => {
    if (row && hasAny(lexicon.listed, row.items)) unshown.set(unknown[at], row.items);
  });
  if (isSlow) await yieldToEventLoop();
  const parsed = parseQuery(lexicon, text, words, unshown);
  if (isSlow) await yieldToEventLoop();
  return weighQuery(parsed, await index.terms([...parsed.frequencies.keys()]));
}

export async function queryOf(index: SearchIndex, text: string): Promise<Query> {
  const query = await sparseQueryOf(index, text);
  if (index.encoder && query.words.length > 0) query.vector = await index.encoder.encode(text);
  return query;
}
