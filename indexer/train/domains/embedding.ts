import { sortedIndexOf } from "../../../plugin/numeric/binary-search.js";
import type { QuantisedVector } from "../../../plugin/numeric/quantised.js";
import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { normalise, rowOf } from "../../../plugin/numeric/vectors.js";
import { QUANTISATION_STEPS } from "../../../plugin/search/model.js";
import type { Dense } from "../../numeric/matrices.js";
import { sharedArray } from "../../numeric/shared-arrays.js";

/** The most words that get vectors in one space. The rarest of a larger vocabulary are found by matching alone. */
const MAX_WORDS = 100_000;

/** The terms that get vectors, ascending, given how many items have each. */
export function commonTerms(itemCounts: ArrayLike<number>): Int32Array {
  const common = topIndexes(itemCounts, MAX_WORDS).filter((term) => itemCounts[term] > 0);
  return common.sort();
}

/** The vectors of some terms, a byte a dimension. */
export interface TermVectors {
  dimensions: number;
  /** Ascending. */
  terms: Int32Array;
  scales: Float32Array;
  bytes: Int8Array;
}

/** Packs the first rows of a matrix, one for each term. */
export function packTerms(terms: Int32Array, { width, values }: Dense): TermVectors {
  const scales = sharedArray(Float32Array, terms.length);
  const bytes = sharedArray(Int8Array, terms.length * width);
  for (let row = 0; row < terms.length; row++) {
    const [start, end] = [row * width, (row + 1) * width];
    let largest = 0;
    for (let at = start; at < end; at++) largest = Math.max(largest, Math.abs(values[at]));
    scales[row] = largest / QUANTISATION_STEPS;
    const factor = QUANTISATION_STEPS / largest;
    for (let at = start; at < end; at++) bytes[at] = toByte(values[at] * factor);
  }
  return { dimensions: width, terms, scales, bytes };
}

/** Rounds a value between −128 and 127, several times as fast as `Math.round`. */
export function toByte(value: number): number {
  return ((value + 128.5) | 0) - 128;
}

export function vectorOfTerm(
  { dimensions, terms, scales, bytes }: TermVectors,
  term: number,
): QuantisedVector | undefined {
  const row = sortedIndexOf(terms, term);
  if (row < 0 || scales[row] === 0) return undefined;
  return { scale: scales[row], bytes: bytes.subarray(row * dimensions, (row + 1) * dimensions) };
}

/** One space: unit vectors for the items that it has, and the word vectors through which a query enters it. */
export interface Embedding {
  space: number;
  dimensions: number;
  /** Ascending. */
  keys: Int32Array;
  vectors: Float32Array;
  words: TermVectors;
}

/** Normalises one row for each of `items`. An item whose row is zero gets no vector. */
export function embeddingOf(space: number, items: Int32Array, { width, values }: Dense, words: TermVectors): Embedding {
  const rows = items.map((_, row) => row).filter((row) => normalise(rowOf(values, width, row)) > 0);
  const vectors = sharedArray(Float32Array, rows.length * width);
  for (const [index, row] of rows.entries()) vectors.set(rowOf(values, width, row), index * width);
  return { space, dimensions: width, keys: rows.map((row) => items[row]), vectors, words };
}
