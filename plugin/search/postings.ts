import { ATTRIBUTES, DESCRIPTION, REQUEST, TITLE } from "./fields.js";

/** A source is where a word can be quoted from: a review's number, a passage, or this. */
export const UNQUOTABLE = -1;

/** Turns a passage's number into its source, and back. */
export function flipPassage(number: number): number {
  return -2 - number;
}

/** A posting's `fields` has bit n for each field n up to `REQUEST`, and this one if a document describes the item so. */
export const IN_DESCRIBING_DOCUMENT = 2 << REQUEST;
/** The bits from here on hold the number of the first further field that has the term, or 0. */
export const FURTHER_FIELD_SHIFT = REQUEST + 2;

/** The `fields` that remain when an item's own row is taken away. */
export function withoutOwnRow(fields: number): number {
  return fields & ~((1 << TITLE) | (1 << ATTRIBUTES) | (fields & IN_DESCRIBING_DOCUMENT ? 0 : 1 << DESCRIPTION));
}

/** The items that have a term, ascending, as columns. */
export interface Postings {
  items: Int32Array;
  /** What the term adds to the item's score in a long query, and in a short one, where titles are scored apart. */
  long: Float32Array;
  short: Float32Array;
  fields: Uint16Array;
  sources: Int32Array;
  /** How many of the item's reviews have the term. Once as many are deleted, none has. */
  reviews: Uint16Array;
}

export type Posting = Record<keyof Postings, number>;

const COLUMNS = ["items", "long", "short", "fields", "sources", "reviews"] as const;

export function emptyPostings(count: number): Postings {
  return {
    items: new Int32Array(count),
    long: new Float32Array(count),
    short: new Float32Array(count),
    fields: new Uint16Array(count),
    sources: new Int32Array(count),
    reviews: new Uint16Array(count),
  };
}

export function postingAt(postings: Postings, index: number): Posting {
  return Object.fromEntries(COLUMNS.map((column) => [column, postings[column][index]])) as Posting;
}

/** The postings at these indexes. An index past their end counts on into `more`. */
export function pickPostings(postings: Postings, indexes: ArrayLike<number>, more: readonly Posting[] = []): Postings {
  const picked = emptyPostings(indexes.length);
  for (const column of COLUMNS) {
    const [from, to] = [postings[column], picked[column]];
    for (let at = 0; at < to.length; at++) to[at] = from[indexes[at]] ?? more[indexes[at] - from.length][column];
  }
  return picked;
}

/** The postings with those of some items replaced or added. One with no `fields` is taken out. */
export function changePostings(postings: Postings, changes: ReadonlyMap<number, Posting>): Postings {
  const { items } = postings;
  const added = [...changes.values()].filter(({ fields }) => fields !== 0);
  const itemAt = (index: number): number => items[index] ?? added[index - items.length].items;
  const indexes = [...items.keys()].filter((index) => !changes.has(items[index]));
  for (const index of added.keys()) indexes.push(items.length + index);
  return pickPostings(
    postings,
    indexes.sort((a, b) => itemAt(a) - itemAt(b)),
    added,
  );
}
