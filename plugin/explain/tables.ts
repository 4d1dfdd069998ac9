// What a generation stores for explanations. No table holds text: terms are hashes or numbers, and a passage is a span
// of a stored review, so it can be shown only while that review can.
import { ModelTable } from "../generation/model-table.js";
import { type Erased, Table } from "../generation/table.js";
import { pickVectors } from "../numeric/vectors.js";
import { type PassageList, packPassages, unpackPassages } from "./passage-list.js";
import type { SparseVector, TermRows } from "./term-sum.js";
import { pickRows } from "./term-vectors.js";

/** TransRev's h of the reviews that can be shown, keyed by review number. */
export const REVIEW_SPACE = "review-vectors";

export interface PassageModel {
  language: string;
  /** Ascending fingerprints of the terms that several people wrote. A term's number is its index. */
  terms: Int32Array;
  /** By term: the fingerprint of its stem. */
  stems: Int32Array;
  idf: Float32Array;
  /** Two weights a term: as it stands, and after a negation. */
  polarity: Float32Array;
}

export interface ExplainModel extends PassageModel {
  /** The expected review is `item` × the mean of the item's reviews + `user` × the mean of the user's. */
  weights: { item: number; user: number };
}

export const EXPLAIN_MODEL = new ModelTable<ExplainModel>("explain-model", "no user data");

/** How many of a sample of the shop's reviews hold each opinion, by ascending key. */
export interface OpinionCounts {
  reviews: number;
  keys: Int32Array;
  counts: Int32Array;
}

export const OPINION_COUNTS = new ModelTable<OpinionCounts>("opinion-counts", "no user data");

function keptOf(numbers: Int32Array, erased: Erased): Int32Array {
  return Int32Array.from(numbers.keys()).filter((index) => !erased.reviews.has(numbers[index]));
}

function pick<Column extends Int32Array | Float32Array | Float64Array>(column: Column, rows: Int32Array): Column {
  const picked = column.slice(0, rows.length);
  for (let index = 0; index < rows.length; index++) picked[index] = column[rows[index]];
  return picked as Column;
}

/** By item number. */
export const ITEM_PASSAGES = new Table<PassageList>(
  "passage-lists",
  (list, _, erased) => packPassages(unpackPassages(list).filter(({ review }) => !erased.reviews.has(review))),
  96,
);

/** By item number: the heaviest terms of the mean of its reviews. Several reviews hold each. */
export const ITEM_TOPICS = new Table<SparseVector>("item-topics", "no user data", 16);

/** The reviews of one item that can be shown, as columns. */
export interface ItemReviews {
  numbers: Int32Array;
  /** NaN for a review without one, whose h is not used. */
  ratings: Float32Array;
  /** TransRev's h. */
  vectors: Float32Array;
  content: TermRows;
}

export function pickItemReviews(all: ItemReviews, rows: Int32Array): ItemReviews {
  return {
    numbers: pick(all.numbers, rows),
    ratings: pick(all.ratings, rows),
    vectors: pickVectors(all.vectors, all.vectors.length / all.numbers.length, rows),
    content: pickRows(all.content, rows),
  };
}

/** By item number. */
export const ITEM_REVIEWS = new Table<ItemReviews>("item-reviews", (row, _, erased) => {
  const kept = keptOf(row.numbers, erased);
  return kept.length > 0 ? pickItemReviews(row, kept) : undefined;
});

/** Every review of one item, oldest first, with the fingerprints of its id and its author. */
export interface ItemRatings {
  numbers: Int32Array;
  ratings: Float64Array;
  ids: Int32Array;
  authors: Int32Array;
}

export function pickItemRatings({ numbers, ratings, ids, authors }: ItemRatings, rows: Int32Array): ItemRatings {
  return {
    numbers: pick(numbers, rows),
    ratings: pick(ratings, rows),
    ids: pick(ids, rows),
    authors: pick(authors, rows),
  };
}

/** By item number. */
export const ITEM_RATINGS = new Table<ItemRatings>("item-ratings", (row, _, erased) =>
  pickItemRatings(row, keptOf(row.numbers, erased)),
);

/** By user id: the heaviest terms of the mean of their reviews. */
export const USER_TERMS = new Table<SparseVector>("user-terms", (row, id, erased) =>
  erased.users.has(id) ? undefined : row,
);
