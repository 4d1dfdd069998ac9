import { squaredDistances } from "../kernels/scan.js";
import { lowerBound } from "../sorted.js";
import type { ItemReviews } from "./tables.js";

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
