/**
 * Every model here explains `width` numbers of each review as an effect of its user plus an effect of its item. Given
 * one side, the other has an exact answer: effect = Σ (signal − other side's effect) / (reviews + shrinkage).
 */
export interface Side {
  /** How many users, or items, there are. */
  size: number;
  /** Which of them each review belongs to, or −1. */
  of: Int32Array;
  /** For each signal: the effect is pulled to zero as if by this many more reviews. */
  shrinkage: readonly number[];
}

/** Solves one side from the given rows of `signals`, holding the other side's effects fixed. */
export function solveSide(
  { size, of, shrinkage }: Side,
  other: { of: Int32Array; effects: Float32Array },
  signals: Float32Array,
  rows: Int32Array,
  sums = new Float32Array(size * shrinkage.length),
): Float32Array {
  const width = shrinkage.length;
  const { of: otherOf, effects } = other;
  const counts = new Int32Array(size);
  sums.fill(0);
  for (let place = 0; place < rows.length; place++) {
    const row = rows[place];
    if (of[row] < 0) continue;
    counts[of[row]]++;
    const own = of[row] * width;
    const signal = row * width;
    const theirs = otherOf[row] * width;
    if (theirs < 0) for (let at = 0; at < width; at++) sums[own + at] += signals[signal + at];
    else for (let at = 0; at < width; at++) sums[own + at] += signals[signal + at] - effects[theirs + at];
  }
  for (let node = 0; node < size; node++) {
    if (counts[node] === 0) continue;
    for (let at = 0; at < width; at++) sums[node * width + at] /= counts[node] + shrinkage[at];
  }
  return sums;
}
