// The instances of candidates.kernel.ts. One holds a query's sums from its first posting to its best items. So a query
// that yields on the way gets a second instance, for which such queries wait their turn.

import { type KernelInstance, loadKernelWith } from "../wasm/load.js";
import type { Priors } from "./model.js";

interface Exports {
  addPostings(count: number, share: number): void;
  addTitles(count: number, score: number): void;
  requireTitled(words: number): void;
  addToComplete(words: number, score: number): void;
  scoreOf(item: number, commonness: number): number;
  takeBest(words: number, count: number, commonness: number, highestPrior: number): number;
}

export type Kernel = KernelInstance<
  Exports,
  Record<"items" | "allowed" | "titled" | "complete", Int32Array> & Record<"impacts" | "sums", Float32Array>
>;

/** A kernel has room for so many more items than there are, so that live writes seldom call for a new one. */
const SPARE_ITEMS = 1_024;
const [immediate, yielding] = [new WeakMap<Priors, Kernel>(), new WeakMap<Priors, Kernel>()];

/** For work that does not yield, unless `kernels` is given. */
export function kernelFor(priors: Priors, itemCount: number, kernels = immediate): Kernel {
  const known = kernels.get(priors);
  if (known && known.arrays.sums.length >= itemCount) return known;
  const words = (itemCount + SPARE_ITEMS) >> 5;
  const room = 32 * words;
  const kernel = loadKernelWith<Exports>("candidates")({
    items: [Int32Array, room],
    impacts: [Float32Array, room],
    sums: [Float32Array, room],
    base: [Float32Array, room],
    lengthNorm: [Float32Array, room],
    allowed: [Int32Array, words],
    titled: [Int32Array, words],
    complete: [Int32Array, words],
    heap: [Float64Array, room + 1],
  });
  for (const name of ["base", "lengthNorm"] as const)
    kernel.arrays[name].fill(priors[name][priors[name].length - 1]).set(priors[name]);
  kernels.set(priors, kernel);
  return kernel;
}

let latestTurn: Promise<unknown> = Promise.resolve();

/** Runs work that yields, once all earlier such work has ended. */
export function inTurn<Value>(
  priors: Priors,
  itemCount: number,
  work: (kernel: Kernel) => Promise<Value>,
): Promise<Value> {
  const result = latestTurn.then(() => work(kernelFor(priors, itemCount, yielding)));
  latestTurn = result.catch(() => yielding.delete(priors));
  return result;
}
