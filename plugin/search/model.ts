import type { Generation } from "../generation/generation.js";
import { Table } from "../generation/table.js";
import type { QuantisedVector } from "../numeric/quantised.js";

/** Of the overall space, and the most of a domain's. A multiple of 16. */
export const DIMENSIONS = 96;
/** An item's attribute vector holds its public attributes as numbers, categories first. Its width is a multiple of 16. */
export const CATEGORY_DIMENSIONS = 56;
export const ATTRIBUTE_DIMENSIONS = 80;
/** The values of dense features lie between −1 and 1, and are stored in this many steps. */
export const STEPS = 127;

/** A source is where a word can be quoted from: a review's number, a passage, or one of these. */
export const UNQUOTABLE = -1;
/** The word is in the item's own row and nowhere else, so it goes when the row is rewritten. */
export const OWN_ROW = -2;

/** Turns a passage's number into its source, and back. */
export function flipPassage(number: number): number {
  return -3 - number;
}

/** The items that have a term, ascending. */
export interface Postings {
  items: Int32Array;
  impacts: Float32Array;
  /** Where the term weighs most for each. */
  fields: Uint16Array;
  sources: Int32Array;
}

export interface Term extends Postings {
  /** How much the term says about which item is meant. */
  weight: number;
  /** Its share of all words. */
  probability: number;
  /** The root of the share of items that have it. */
  commonness: number;
  /** Those of `items` that have it in their title. */
  titled: Int32Array;
  /** Set when `items` are only the strongest: the key of them all in `FULL_POSTINGS`. */
  full?: number;
  /** For a rare word: the reviews that are their item's only text with it, whose deletion takes it away. */
  lone?: Int32Array;
  vectors: (QuantisedVector & { space: number })[];
  /** What requests with this word were answered with: a direction in the overall space, then an attribute vector. */
  answers?: QuantisedVector;
}

/** The only place where words are kept. */
export const TERMS = new Table<Term>("terms", "keyed by word");
export const FULL_POSTINGS = new Table<Postings>("full-postings", "no user data");

export interface DenseFeatures {
  /** Unit vectors in the overall space: the item without its requests, then the item with each single request. */
  vectors: Int8Array;
  attributes: Int8Array;
  /** The source of its first document of the domain description. */
  described?: number;
}
/** By item number. */
export const DENSE_FEATURES = new Table<DenseFeatures>("portraits", "no user data");

/** Documents of the domains review and description, by number. */
export const PASSAGES = new Table<{ text: string }>("passages", "no user data");

export interface Weights {
  match: number[];
  prior: number[];
  lengthNorm: number[];
  dense: number[];
}

/** Hashes of titles, ascending, each with its item. */
export interface Titles {
  hashes: Float64Array;
  items: Int32Array;
  /** From 0 to 1: how sure it is that a text which holds the title names the item. */
  certainties: Float32Array;
}

/** Each item's score before any word is matched. One more entry stands for every item that came after the reindex. */
export interface Priors {
  base: Float32Array;
  /** Length normalisation: times a query's commonness, it takes back what an item matches just by having much text. */
  lengthNorm: Float32Array;
}

export interface SearchModel {
  weights: Weights;
  priors: Priors;
  titles: Titles;
  /** Each field's name and mean length in words. */
  fields: { name: string; length: number }[];
}
export const SEARCH = new Table<SearchModel>("search", "no user data");

export function loadSearch(generation: Generation): Promise<SearchModel> {
  return generation.whole(SEARCH);
}

/** The postings at these indexes. */
export function pickPostings({ items, impacts, fields, sources }: Postings, indexes: Int32Array): Postings {
  const picked = { impacts: new Float32Array(indexes.length), fields: new Uint16Array(indexes.length) };
  for (let at = 0; at < indexes.length; at++) {
    picked.impacts[at] = impacts[indexes[at]];
    picked.fields[at] = fields[indexes[at]];
  }
  return {
    items: indexes.map((index) => items[index]),
    sources: indexes.map((index) => sources[index]),
    ...picked,
  };
}
