// How far a graph or the clusters must be searched is measured for each space, with queries made of its own vectors.

import type { SortedVectors } from "./axis.js";

/** A scan that goes over fewer rows than this is quick enough, exact, and costs nothing to build. */
export const MOST_SCANNED = 30_000;
export const TARGET_RECALL = 0.995;
/** Real queries may be harder than the probes. */
export const MARGIN = 1.5;
const PROBES = 200;

/** Each query is a mix of three vectors, with these weights. */
export function probeQueries({ count, axis, vectors }: SortedVectors, [x, y, z]: readonly number[]): number[][] {
  return Array.from({ length: PROBES }, (_, probe) => {
    const [a, b, c] = [1, 2, 3].map((n) => Math.floor(((probe * Math.sqrt(n * n + 1)) % 1) * count) * axis.length);
    return Array.from(axis, (_, at) => x * vectors[a + at] + y * vectors[b + at] + z * vectors[c + at]);
  });
}
