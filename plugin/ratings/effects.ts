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

/** sums += sign × values, over `width` floats from these places. Four at a time, they share the loop's checks. */
function add(sums: Float32Array, to: number, sign: number, values: Float32Array, from: number, width: number): void {
  let at = 0;
  for (; at + 4 <= width; at += 4) {
    const a = sums[to + at] + sign * values[from + at];
    const b = sums[to + at + 1] + sign * values[from + at + 1];
    const c = sums[to + at + 2] + sign * values[from + at + 2];
    const d = sums[to + at + 3] + sign * values[from + at + 3];
    sums[to + at] = a;
    sums[to + at + 1] = b;
    sums[to + at + 2] = c;
    sums[to + at + 3] = d;
  }
  for (; at < width; at++) sums[to + at] += sign * values[from + at];
}

/** Rows like those of `effects`, of Σ signal. Review n has the signals of `rows[n]`. */
export function totalsOf(
  of: Int32Array,
  count: number,
  signals: Float32Array,
  width: number,
  rows: Int32Array,
): Float32Array {
  const totals = new Float32Array(count * (width + 1));
  for (let review = 0; review < of.length; review++) {
    if (of[review] < 0) continue;
    add(totals, of[review] * (width + 1), 1, signals, rows[review] * width, width);
    totals[of[review] * (width + 1) + width]++;
  }
  return totals;
}

/** Turns the totals that one side holds into its best effects, holding the other side fixed. Without one, that is zero. */
export function solveSide({ of, effects }: Side, shrinkage: readonly number[], other?: Side): void {
  const width = shrinkage.length;
  if (other) {
    const { of: otherOf, effects: known } = other;
    for (let review = 0; review < of.length; review++) {
      if ((of[review] | otherOf[review]) < 0) continue;
      add(effects, of[review] * (width + 1), -1, known, otherOf[review] * (width + 1), width);
    }
  }
  for (let own = 0; own < effects.length; own += width + 1) {
    const reviews = effects[own + width];
    if (reviews > 0) for (let at = 0; at < width; at++) effects[own + at] /= reviews + shrinkage[at];
  }
}
