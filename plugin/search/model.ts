// What a reindex stores for search.

import type { Generation } from "../generation/generation.js";
import { ModelTable } from "../generation/model-table.js";
import { type Erased, Table } from "../generation/table.js";
import { sortedIndexOf } from "../numeric/binary-search.js";
import { ItemOrder } from "../numeric/item-order.js";
import { hasItem } from "../numeric/item-set.js";
import type { QuantisedVector } from "../numeric/quantised.js";
import type { Postings } from "./postings.js";
import { type Dictionary, dictionaryOf, type StoredLexicon } from "./words/dictionary.js";
import { HOLDERS, storeWords, WordList } from "./words/word-list.js";

export { ATTRIBUTE_DIMENSIONS, CATEGORY_DIMENSIONS, DIMENSIONS, QUANTISATION_STEPS } from "./kernel-constants.js";

/** A few keywords and a paragraph of prose ask for different rankings, so each kind of query has its own weights. */
export const QUERY_KINDS = ["short", "long"] as const;
export type QueryKind = (typeof QUERY_KINDS)[number];
export type ByKind<Value> = Record<QueryKind, Value>;

export function byKind<Value>(make: (kind: QueryKind) => Value): ByKind<Value> {
  return { short: make("short"), long: make("long") };
}

export interface Term extends Postings {
  /** How much the term says about which item is meant. */
  weight: number;
  /** Its share of all words. */
  probability: number;
  /** The root of the share of items that have it. */
  commonness: number;
  /** Set when `items` are only the strongest: the key of them all in `FULL_POSTINGS`. */
  full?: number;
  /** Of a common term, and of every one with `full`: all the items, as the bits of an `ItemSet`. */
  bits?: Int32Array;
  vectors: (QuantisedVector & { space: number })[];
  /** What requests with this word were answered with: a direction in the overall space, then an attribute vector. */
  answers?: QuantisedVector;
}

/** The index of an item among a term's postings, or −1. */
export function postingOf({ items, bits }: Term, item: number): number {
  return bits && !hasItem(bits, item) ? -1 : sortedIndexOf(items, item);
}

export const TERMS = new Table<Term>("terms", "keyed by word");
export const FULL_POSTINGS = new Table<Postings>("full-postings", "no user data");

/** The lexicon without the words that erased reviews vouched for. */
function withoutErased(lexicon: StoredLexicon, _key: string, erased: Erased): StoredLexicon {
  const list = new WordList(lexicon.reviews);
  const { folded, written, counts } = list.stored;
  const kept = [...folded.keys()].filter((word) => !list.holdersOf(word).some((review) => erased.reviews.has(review)));
  const entries = kept.map((at) => ({
    written: written[at] || folded[at],
    count: counts[at],
    holders: list.holdersOf(at),
  }));
  const items = kept.flatMap((at) => [...lexicon.reviewedItems.subarray(HOLDERS * at, HOLDERS * (at + 1))]);
  return { ...lexicon, reviews: storeWords(entries, lexicon.language), reviewedItems: Int32Array.from(items) };
}

export const LEXICON = new ModelTable<StoredLexicon>("lexicon", withoutErased);

export interface DenseFeatures {
  /** Unit vectors in the overall space: the item without its requests, then the item with each single request. */
  vectors: Int8Array;
  attributes: Int8Array;
  /** The source of its first document of the domain description. */
  described?: number;
}
/** By item number. */
export const DENSE_FEATURES = new Table<DenseFeatures>("dense-features", "no user data");

export interface StoredDocument {
  field: "description" | "review";
  text: string;
}
/** Documents of the domains review and description, by number. */
export const PASSAGES = new Table<StoredDocument>("passages", "no user data");

/** A weight for each signal, by group. A score is the weighted sum of the signals, in log odds. */
export interface Weights {
  match: number[];
  prior: number[];
  lengthNorm: number[];
  title: number[];
  dense: number[];
  encoder: number[];
}

/** Hashes of titles, ids, SKUs and barcodes, ascending, each with its item. */
export interface Names {
  hashes: Float64Array;
  items: Int32Array;
  /** By item, from 0 to 1: how sure it is that a text which holds its title names it. */
  certainties: Float32Array;
}

/** Each item's score before any word is matched. One more entry stands for every item that came after the reindex. */
export interface Priors {
  base: Float32Array;
  /** Length normalisation: times a query's commonness, it takes back what an item matches just by having much text. */
  lengthNorm: Float32Array;
  /** The greatest value of each. */
  highest: { base: number; lengthNorm: number };
}

export interface SearchModel {
  weights: ByKind<Weights>;
  priors: ByKind<Priors>;
  names: Names;
  /** Each field's name and mean length in words. */
  fields: { name: string; length: number }[];
}

export interface StoredSearch extends SearchModel {
  /** The items, those with the most reviews and events first. */
  byPopularity: Int32Array;
  /** For each domain, the items that have a vector in it, as the bits of an `ItemSet`. */
  members: Int32Array[];
}
export const SEARCH = new ModelTable<StoredSearch>("search", "no user data");

export interface LoadedSearch {
  model: StoredSearch;
  dictionary: Dictionary;
  byPopularity: ItemOrder;
}

export async function loadSearch(generation: Generation): Promise<LoadedSearch> {
  const [model, lexicon] = [await generation.whole(SEARCH), await generation.whole(LEXICON)];
  return { model, dictionary: await dictionaryOf(lexicon), byPopularity: new ItemOrder(model.byPopularity) };
}
