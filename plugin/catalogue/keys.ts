// Attribute values are compared by their keys. Values that differ only in case share a key, and keys have one order:
// numbers, then dates, then texts.

import type { AttributeValue } from "../rows/attributes.js";
import { readTime } from "../rows/time.js";

export type Key = number | string;
/** The keys from the first up to the last, both included. */
export type KeySpan = readonly [first: Key, last: Key];

const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)?$/;

/** The dates that start with this much of an ISO time: a year, a month, a day or an instant. */
export function datesIn(period: string): KeySpan {
  return [`d${period}`, `d${period}~`];
}

export const NUMBER_KEYS: KeySpan = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
export const DATE_KEYS = datesIn("");
export const TEXT_KEYS: KeySpan = ["t", "u"];

/** Upper case first makes ß equal to SS. Decomposed, É sorts next to E. */
export function textKeyOf(text: string): Key {
  return `t${text.normalize("NFKD").toUpperCase().toLowerCase()}`;
}

export function keyOf(value: AttributeValue): Key {
  if (typeof value === "number") return value;
  const text = String(value);
  if (!ISO_DATE.test(text)) return textKeyOf(text);
  // The forms that a catalogue's dates are stored in need no parsing.
  if (text.length === 10) return `d${text}T00:00:00.000Z`;
  if (text.length === 24 && text[10] === "T" && text[23] === "Z") return `d${text}`;
  const time = Number(readTime(text));
  return Number.isNaN(time) ? textKeyOf(text) : `d${new Date(time).toISOString()}`;
}

/** The keys that are equal to a value. A day stands for all of its instants. */
export function spanOf(value: AttributeValue): KeySpan {
  const key = keyOf(value);
  return key === `d${value}T00:00:00.000Z` ? datesIn(`${value}`) : [key, key];
}

export function compareKeys(a: Key, b: Key): number {
  if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
  return a < b ? -1 : Number(a > b);
}
