import { type Erased, Table } from "../generation/table.js";
import { lowerBound } from "../numeric/binary-search.js";
import { squaredDistances } from "../numeric/distances.js";
import { topIndexes } from "../numeric/top-k.js";
import { pickVectors } from "../numeric/vectors.js";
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

type Columns = Omit<ItemReviews, "ratings" | "positions"> & { ratings: ArrayLike<number> };

/** These rows, of which there is at least one, in the order of their distance from an outermost review. */
export function arrangeReviews(all: Columns, dimensions: number, rows: Int32Array): ItemReviews {
  const vectors = pickVectors(all.vectors, dimensions, rows);
  const squaresFrom = (index: number): Float32Array =>
    squaredDistances(vectors.subarray(index * dimensions, (index + 1) * dimensions), vectors);
  const squares = squaresFrom(topIndexes(squaresFrom(0), 1)[0]);
  const order = rows.map((_, index) => index).sort((a, b) => squares[a] - squares[b] || a - b);
  const sorted = order.map((index) => rows[index]);
  const floats = new Float32Array(rows.length);
  return {
    numbers: sorted.map((row) => all.numbers[row]),
    ratings: floats.map((_, index) => all.ratings[sorted[index]]),
    telling: new Uint8Array(rows.length).map((_, index) => all.telling[sorted[index]]),
    vectors: pickVectors(vectors, dimensions, order),
    positions: floats.map((_, index) => Math.sqrt(squares[order[index]])),
  };
}

const BLOCK = 64;
/** Positions are rounded to 32 bits, so a bound from them may be this much too high. */
const ROUNDING = 1e-4;

/**
 * Hands `visit` the squared distances of an item's reviews, a block at a time from the target's position outwards,
 * with the place of the block's first. It answers with the squared distance beyond which it wants no more.
 */
export function scanOutwards(
  { vectors, positions }: ItemReviews,
  target: Float32Array,
  visit: (squares: Float32Array, first: number) => number,
): void {
  const { length } = positions;
  if (length <= BLOCK) {
    visit(squaredDistances(target, vectors), 0);
    return;
  }
  const squaresOf = (from: number, to: number): Float32Array =>
    squaredDistances(target, vectors.subarray(from * target.length, to * target.length));
  const position = Math.sqrt(squaresOf(0, 1)[0]);
  let low = lowerBound(positions, position);
  let high = low;
  for (let reach = Number.POSITIVE_INFINITY; low > 0 || high < length; ) {
    const below = low > 0 ? position - positions[low - 1] : Number.POSITIVE_INFINITY;
    const above = high < length ? positions[high] - position : Number.POSITIVE_INFINITY;
    if (Math.min(below, above) > reach + ROUNDING) return;
    const size = BLOCK + ((high - low) >> 1);
    const from = below < above ? Math.max(0, low - size) : high;
    const to = below < above ? low : Math.min(length, high + size);
    reach = Math.sqrt(visit(squaresOf(from, to), from));
    low = Math.min(low, from);
    high = Math.max(high, to);
  }
}
