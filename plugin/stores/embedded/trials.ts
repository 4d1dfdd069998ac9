import { Top } from "../../top.js";
import type { SortedVectors } from "./axis.js";

/** A query with its true ten nearest rows, and how many rows the scan went over to find them. */
export interface Trial {
  query: number[];
  nearest: Int32Array;
  scanned: number;
}

/** Each query is a mix of three vectors, with these weights. */
export function runTrials(sorted: SortedVectors, trials: number, [x, y, z]: readonly number[]): Trial[] {
  const { count, axis, vectors } = sorted;
  return Array.from({ length: trials }, (_, trial) => {
    const [a, b, c] = [1, 2, 3].map((n) => Math.floor(((trial * Math.sqrt(n * n + 1)) % 1) * count) * axis.length);
    const query = Array.from(axis, (_, at) => x * vectors[a + at] + y * vectors[b + at] + z * vectors[c + at]);
    const top = new Top(10);
    const scanned = sorted.search(Float32Array.from(query), (row, squared) => {
      top.offer(row, -squared);
      return -top.floor;
    });
    return { query, nearest: top.take().keys, scanned };
  });
}

export function meanScanned(trials: Trial[]): number {
  return trials.reduce((sum, { scanned }) => sum + scanned, 0) / trials.length;
}
