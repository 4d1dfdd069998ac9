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
    else for (let at = 0; at < width; at++) effects[own + at] += signals[signal + at] - known[theirs + at];
    effects[own + width]++;
  }
  for (let own = 0; own < effects.length; own += width + 1) {
    const reviews = effects[own + width];
    if (reviews > 0) for (let at = 0; at < width; at++) effects[own + at] /= reviews + shrinkage[at];
  }
}
