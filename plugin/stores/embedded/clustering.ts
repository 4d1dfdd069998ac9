// Builds the clusters of a large space of items, and measures how far a search must go through them.

import { TopK } from "../../numeric/top-k.js";
import { rowOf } from "../../numeric/vectors.js";
import type { Space } from "../contract/store.js";
import { keyRangeOf, type SortedSpace, type SortedVectors } from "./axis.js";
import { ClusterIndex } from "./clusters.js";
import { cluster, writeMean } from "./k-means.js";
import { MARGIN, MOST_SCANNED, probeQueries, TARGET_RECALL } from "./probes.js";

/** So many vectors take no longer than the centres do. */
const LEAST_BUDGET = 1_500;

/** How many vectors a search must see to find nearly all of the probes' ten nearest. */
function budgetFor(index: ClusterIndex, sorted: SortedVectors): number {
  // A space of items is mostly queried with an item's vector.
  const needed = probeQueries(sorted, [1, 0, 0]).flatMap((query) => {
    const top = new TopK(10);
    index.search(Float32Array.from(query), Number.POSITIVE_INFINITY, (_, squared, seen) => {
      // Each neighbour is kept under the number of vectors that came before its cluster.
      top.offer(seen, -squared);
      return -top.floor;
    });
    return [...top.take().keys];
  });
  needed.sort((a, b) => a - b);
  return Math.max(LEAST_BUDGET, Math.ceil(MARGIN * needed[Math.floor(TARGET_RECALL * needed.length)]));
}

/** Writes one cluster's centre, step and codes. Its rows are at their places already. */
function encode({ parts, width }: ClusterIndex, { vectors, axis }: SortedVectors, number: number): void {
  const { length: dimensions } = axis;
  const [first, centre] = [parts.starts[number], rowOf(parts.centres, dimensions, number)];
  const rows = parts.rows.subarray(first, parts.starts[number + 1]);
  const codes = new Int8Array(parts.codes.buffer, parts.codes.byteOffset + first * width);
  writeMean(vectors, rows, centre);
  let farthest = Number.MIN_VALUE;
  for (const row of rows) {
    for (let at = 0; at < dimensions; at++) {
      const gap = Math.abs(vectors[row * dimensions + at] - centre[at]);
      if (gap > farthest) farthest = gap;
    }
  }
  const step = farthest / 127;
  parts.steps[number] = step;
  for (let index = 0; index < rows.length; index++) {
    let square = 0;
    for (let at = 0, from = rows[index] * dimensions; at < dimensions; at++) {
      const code = Math.floor((vectors[from + at] - centre[at]) / step + 0.5) | 0;
      codes[index * width + at] = code;
      square += code * code;
    }
    parts.squares[first + index] = square * step * step;
  }
}

function buildIndex({ sorted, starts, keys }: SortedSpace): ClusterIndex {
  const all = new Int32Array(sorted.count).map((_, row) => row);
  const clusters = cluster(sorted.vectors, sorted.axis.length, all, Math.sqrt(sorted.count) / 3);
  const keyRange = keyRangeOf(keys);
  const index = new ClusterIndex(
    { clusters: clusters.length, vectors: all.length, keys: keys.length, keyRange },
    sorted,
  );
  const { parts } = index;
  let [place, next] = [0, 0];
  for (const [number, rows] of clusters.entries()) {
    for (const row of rows) {
      for (let at = starts[row]; at < starts[row + 1]; at++) {
        parts.keys[next] = keys[at];
        parts.keyPlaces[next++] = place;
      }
      parts.rows[place++] = row;
    }
    [parts.starts[number + 1], parts.keyStarts[number + 1]] = [place, next];
    encode(index, sorted, number);
  }
  return index;
}

/** Undefined for a small space, which is scanned, and for one of reviews, which no filter narrows: that may get a graph. */
export function clusterSpace(space: SortedSpace & Pick<Space, "metric">): ClusterIndex | undefined {
  if (space.metric !== "cosine" || space.sorted.count < MOST_SCANNED) return undefined;
  const index = buildIndex(space);
  index.budget = budgetFor(index, space.sorted);
  return index;
}
