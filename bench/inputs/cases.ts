import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Input } from "#built/index.js";
import type { Judged } from "../measure/quality.js";

/** The attributes that searches count and filters name, where a catalogue has them. */
export const FACETS = ["brand", "category"];

export type Pair = { user: string; item: string };
export type Query = Judged & { text: string };
export type ListCase = Judged & { call: Input<"recommend"> };

/** What every contestant is asked, in a shuffled order. A list is empty where the input lacks what it needs. */
export interface Cases {
  counts: { reviews: number; items: number; events: number };
  /** Users. Where their latest review is hidden, its item is the right answer. */
  top10: ListCase[];
  /** From hidden events: the next view, the rest of an order, and the next order. */
  visit: ListCase[];
  cart: ListCase[];
  customer: ListCase[];
  /** Of the hidden reviews. */
  ratings: (Pair & Judged)[];
  /** Any user with any reviewed item. */
  pairs: Pair[];
  /** Those that were reviewed, viewed or bought. */
  items: string[];
  /** Those of the catalogue. */
  listed: string[];
  /** The first words of hidden requests, or of hidden reviews. */
  requests: Query[];
  /** What is typed into a search box, typos included. */
  queries: Query[];
  /** Queries cut short in their last word, which is the right answer. */
  prefixes: Query[];
  facets: string[];
  brands: string[];
  /** Of a sample of the catalogue, ascending. */
  prices: number[];
}

export function readCases(folder: string): Cases {
  return JSON.parse(readFileSync(join(folder, "cases.json"), "utf8"));
}

export function readRows<Row>(file: string): Row[] {
  return readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));
}
