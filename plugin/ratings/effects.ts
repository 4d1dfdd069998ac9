/**
 * Every model here explains some numbers of each review, its signals, as an effect of its user plus an effect of its
 * item. Given one side, the other has an exact answer: Σ (signal − other side's effect) / (reviews + shrinkage).
 */
export interface Side {
  /** Which user, or item, each review belongs to, or −1. */
  of: Int32Array;
  /** A row for each of them: an effect for each signal, then the number of reviews. */
  effects: Float32Array;
}

/** For each signal: its effects are pulled to zero as if by this many more reviews. */
export interface Shrinkage {
  user: readonly number[];
  item: readonly number[];
}

/** sums += left − right, over `width` floats from these places. Four at a time, they share the loop's checks. */
function addDifferences(
  sums: Float32Array,
  s: number,
  left: Float32Array,
  l: number,
  right: Float32Array,
  r: number,
  width: number,
): void {
  let at = 0;
  for (; at + 4 <= width; at += 4) {
    const a = sums[s + at] + (left[l + at] - right[r + at]);
    const b = sums[s + at + 1] + (left[l + at + 1] - right[r + at + 1]);
    const c = sums[s + at + 2] + (left[l + at + 2] - right[r + at + 2]);
    const d = sums[s + at + 3] + (left[l + at + 3] - right[r + at + 3]);
    sums[s + at] = a;
    sums[s + at + 1] = b;
    sums[s + at + 2] = c;
    sums[s + at + 3] = d;
  }
  for (; at < width; at++) sums[s + at] += left[l + at] - right[r + at];
}

/** Overwrites the effects of one side with the best for these rows of `signals`, holding the other side fixed. */
export function solveSide(
  { of, effects }: Side,
  shrinkage: readonly number[],
  other: Side,
  signals: Float32Array,
  rows: Int32Array,
): void {
  const width = shrinkage.length;
  const { of: otherOf, effects: known } = other;
  effects.fill(0);
  for (let place = 0; place < rows.length; place++) {
    const row = rows[place];
    const own = of[row] * (width + 1);
    if (own < 0) continue;
    const signal = row * width;
    const theirs = otherOf[row] * (width + 1);
    if (theirs < 0) for (let at = 0; at < width; at++) effects[own + at] += signals[signal + at];
    else addDifferences(effects, own, signals, signal, known, theirs, width);
    effects[own + width]++;
  }
  for (let own = 0; own < effects.length; own += width + 1) {
    const reviews = effects[own + width];
    if (reviews > 0) for (let at = 0; at < width; at++) effects[own + at] /= reviews + shrinkage[at];
  }
}
