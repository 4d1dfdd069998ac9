import { type Erased, Table } from "../generation/table.js";
import { pickVectors } from "../numeric/vectors.js";
import { tokenize } from "../text/tokens.js";

/** The space of all reviews that have text, keyed by review number. */
export const REVIEW_SPACE = "review-vectors";

/** The reviews of one item that have text, as columns. */
export interface ItemReviews {
  numbers: Int32Array;
  ratings: Float32Array;
  /** 1 where `saysSomething`. */
  telling: Uint8Array;
  vectors: Float32Array;
}

function withoutErased(reviews: ItemReviews, _item: string, erased: Erased): ItemReviews | undefined {
  const { numbers, vectors } = reviews;
  const kept = Int32Array.from(numbers.keys()).filter((index) => !erased.reviews.has(numbers[index]));
  return kept.length > 0 ? arrangeReviews(reviews, vectors.length / numbers.length, kept) : undefined;
}

/** By item number. */
export const ITEM_REVIEWS = new Table<ItemReviews>("item-reviews", withoutErased, 144);

interface Written {
  title: string;
  text: string;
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

type Columns = Omit<ItemReviews, "ratings"> & { ratings: ArrayLike<number> };

export function arrangeReviews(all: Columns, dimensions: number, rows: Int32Array): ItemReviews {
  return {
    numbers: rows.map((row) => all.numbers[row]),
    ratings: Float32Array.from(rows, (row) => all.ratings[row]),
    telling: Uint8Array.from(rows, (row) => all.telling[row]),
    vectors: pickVectors(all.vectors, dimensions, rows),
  };
}
