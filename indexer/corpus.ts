import type { CatalogueItem } from "../plugin/catalogue/tables.js";
import type { Scale } from "../plugin/generation/manifest.js";
import type { Review } from "../plugin/rows/review.js";
import { type TextColumn, textAt } from "./text/column.js";

/** Reviews as columns, in the order of the input. A review's number is its row. Each user has rated an item once. */
export interface Reviews {
  count: number;
  /** −1 for a guest. */
  user: Int32Array;
  item: Int32Array;
  /** On the shop's scale. */
  rating: Float64Array;
  /** Milliseconds since 1970, or NaN. */
  time: Float64Array;
  /** The export's own id. Like `title` and `text`, empty where there is none. */
  id: TextColumn;
  title: TextColumn;
  text: TextColumn;
}

export interface Documents {
  count: number;
  domain: string[];
  items: number[][];
  text: TextColumn;
}

export type CorpusItem = CatalogueItem;

/** All that a generation learns from, clean and numbered. */
export interface Corpus {
  /** Ids by user number. Every user has a review. */
  users: string[];
  /** By item number: every item that the catalogue, a review or a document names. */
  items: CorpusItem[];
  reviews: Reviews;
  documents: Documents;
  /** Absent when there are no reviews. */
  scale?: Scale;
  /** The names, as they stand in `attributes`, of those that may be shown and searched. */
  publicAttributes: string[];
}

export function reviewAt(corpus: Pick<Corpus, "users" | "reviews"> & { items: { id: string }[] }, row: number): Review {
  const { id, user, item, rating, title, text, time } = corpus.reviews;
  return {
    id: textAt(id, row) || undefined,
    user: user[row] < 0 ? undefined : corpus.users[user[row]],
    item: corpus.items[item[row]].id,
    rating: rating[row],
    title: textAt(title, row),
    text: textAt(text, row),
    time: Number.isNaN(time[row]) ? undefined : time[row],
  };
}
