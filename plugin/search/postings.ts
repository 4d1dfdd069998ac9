import { lowerBound, sortedIndexOf } from "../numeric/binary-search.js";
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

export function postingAt({ items, long, short, fields, sources, reviews }: Postings, at: number): Posting {
  return {
    items: items[at],
    long: long[at],
    short: short[at],
    fields: fields[at],
    sources: sources[at],
    reviews: reviews[at],
  };
}

export function pickPostings(postings: Postings, indexes: Int32Array): Postings {
  const picked = emptyPostings(indexes.length);
  for (const column of COLUMNS) {
    const [from, to] = [postings[column], picked[column]];
    for (let at = 0; at < to.length; at++) to[at] = from[indexes[at]];
  }
  return picked;
}

/** The postings with those of some items replaced or added. One with no `fields` is taken out. */
export function changePostings(postings: Postings, changes: ReadonlyMap<number, Posting>): Postings {
  const { items } = postings;
  const sorted = [...changes.values()].sort((a, b) => a.items - b.items);
  const removed = sorted.filter((change) => sortedIndexOf(items, change.items) >= 0).length;
  const changed = emptyPostings(items.length - removed + sorted.filter(({ fields }) => fields !== 0).length);
  let [from, to] = [0, 0];
  const keepUpTo = (end: number): void => {
    for (const column of end > from ? COLUMNS : []) changed[column].set(postings[column].subarray(from, end), to);
    to += end - from;
    from = end;
  };
  for (const change of sorted) {
    keepUpTo(lowerBound(items, change.items, from));
    if (items[from] === change.items) from++;
    if (change.fields === 0) continue;
    for (const column of COLUMNS) changed[column][to] = change[column];
    to++;
  }
  keepUpTo(items.length);
  return changed;
}
