// Every rating model here explains some numbers of a review, its targets, as an effect of its user plus an effect of
// its item. With one side fixed, ridge regression gives the other: Σ (target − other effect) / (reviews + shrinkage).

/** The users, or the items, of a set of reviews. */
interface EffectRows {
  /** Which user, or item, each review belongs to, or −1. */
  of: Int32Array;
  /** A row for each of them: an effect for each target, then the number of reviews. */
  effects: Float32Array;
}

/** For each target: its effects are pulled to zero as if by this many more reviews. */
export interface Shrinkage {
  user: readonly number[];
  item: readonly number[];
}

/** Overwrites the `effects` with the best for the reviews' `targets`, holding the `other` effects fixed. */
export function solveEffects(
  { of, effects }: EffectRows,
  shrinkage: readonly number[],
  other: EffectRows,
  targets: Float32Array,
): void {
  const width = shrinkage.length;
  const zeros = new Float32Array(width);
  effects.fill(0);
  for (let review = 0; review < of.length; review++) {
    if (of[review] < 0) continue;
    const own = of[review] * (width + 1);
    const known = other.of[review] < 0 ? zeros : other.effects;
    const theirs = Math.max(0, other.of[review]) * (width + 1);
    for (let at = 0; at < width; at++) effects[own + at] += targets[review * width + at] - known[theirs + at];
    effects[own + width]++;
  }
  for (let own = 0; own < effects.length; own += width + 1) {
    const reviews = effects[own + width];
    if (reviews > 0) for (let at = 0; at < width; at++) effects[own + at] /= reviews + shrinkage[at];
  }
}

/** One user's effects after reviews were added and removed, from the effects of each of the three sets. */
export function updateEffects(
  shrinkage: readonly number[],
  own: Float32Array,
  added: Float32Array,
  removed: Float32Array,
): Float32Array {
  const width = shrinkage.length;
  const reviews = own[width] + added[width] - removed[width];
  const effects = shrinkage.map((prior, at) => {
    const sumOf = (set: Float32Array): number => set[at] * (set[width] + prior);
    return (sumOf(own) + sumOf(added) - sumOf(removed)) / (reviews + prior) || 0;
  });
  return Float32Array.of(...effects, reviews);
}
