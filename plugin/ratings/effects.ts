import { loadKernel, reserve } from "../wasm/load.js";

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

interface EffectsKernel {
  addReviews(
    sums: number,
    owners: number,
    known: number,
    others: number,
    signals: number,
    count: number,
    width: number,
  ): void;
}

/** Reviews pass through the kernel this many at a time. */
const BLOCK = 2 ** 12;

let kernel: ReturnType<typeof loadKernel<EffectsKernel>> | undefined;

/** Overwrites the effects of one side with the best for its reviews' `signals`, holding the other side fixed. */
export function solveSide(
  { of, effects }: Side,
  shrinkage: readonly number[],
  other: Side,
  signals: Float32Array,
): void {
  kernel ??= loadKernel<EffectsKernel>("effects");
  const width = shrinkage.length;
  // In floats: the sums, a row of zeros, the other side, then a block of signals and of the rows on both sides.
  const known = effects.length + width + 1;
  const block = known + other.effects.length;
  const [owners, others] = [block + width * BLOCK, block + (width + 1) * BLOCK];
  reserve(kernel.memory, 4 * (others + BLOCK));
  const [floats, integers] = [new Float32Array(kernel.memory.buffer), new Int32Array(kernel.memory.buffer)];
  floats.fill(0, 0, known).set(other.effects, known);
  for (let first = 0; first < of.length; first += BLOCK) {
    const end = Math.min(first + BLOCK, of.length);
    floats.set(signals.subarray(first * width, end * width), block);
    integers.set(of.subarray(first, end), owners);
    integers.set(other.of.subarray(first, end), others);
    kernel.addReviews(0, 4 * owners, 4 * known, 4 * others, 4 * block, end - first, width);
  }
  for (let own = 0; own < effects.length; own += width + 1) {
    const reviews = floats[own + width];
    for (let at = 0; at < width; at++) effects[own + at] = reviews && floats[own + at] / (reviews + shrinkage[at]);
    effects[own + width] = reviews;
  }
}

/** The effects of one user's reviews and of those `added`, less those `removed`, from the effects of each lot. */
export function revised(
  shrinkage: readonly number[],
  own: Float32Array,
  added: Float32Array,
  removed: Float32Array,
): number[] {
  const width = shrinkage.length;
  const reviews = own[width] + added[width] - removed[width];
  const effects = shrinkage.map((pull, at) => {
    const sumOf = (lot: Float32Array): number => lot[at] * (lot[width] + pull);
    return (sumOf(own) + sumOf(added) - sumOf(removed)) / (reviews + pull) || 0;
  });
  return [...effects, reviews];
}
