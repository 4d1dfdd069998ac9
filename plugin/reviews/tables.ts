import { crc32 } from "node:zlib";
import { Table } from "../generation/tables.js";
import { tokenize } from "../text/tokens.js";

/** The space of all reviews that have text, keyed by review number. */
export const REVIEW_SPACE = "review-vectors";

/** The reviews of one item that have text, as columns, in the order of `positions`. */
export interface ItemReviews {
  numbers: Int32Array;
  ratings: Float32Array;
  /** 1 where `saysSomething`. */
  telling: Uint8Array;
  vectors: Float32Array;
  /** Each vector's distance from the first, ascending. Two vectors are at least as far apart as their positions. */
  positions: Float32Array;
}

/** By item number. */
export const ITEM_REVIEWS = new Table<ItemReviews>("item-reviews", 144);

interface Written {
  title: string;
  text: string;
}

export function fingerprint(text: string): number {
  return crc32(text) | 0;
}

/** Two reviews with the same wording are never in one answer. Empty for a review with nothing to quote. */
export function wording({ title, text }: Written): string {
  return (text.trim() || title.trim()).toLowerCase();
}

const VERDICT = /^(?:\d+|one|two|three|four|five|stars?)$/;

/** False for "Five Stars", "Great!" and the like. */
export function saysSomething({ title, text }: Written): boolean {
  const said: string[] = [];
  return tokenize(`${title.slice(0, 60)} ${text.slice(0, 60)}`).some(
    (word) => !VERDICT.test(word) && !said.includes(word) && said.push(word) === 3,
  );
}
