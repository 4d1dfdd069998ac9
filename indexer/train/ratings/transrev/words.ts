import { onScale } from "../../../../plugin/ratings/scaler.js";
import type { WordRow } from "../../../../plugin/ratings/transrev/words.js";
import type { Descent } from "./descent.js";
import type { Examples } from "./examples.js";

/** A term keeps spare sources, so that it stays listed when a few of them are deleted. */
const MOST_SOURCES = 8;

/** The fields of `Embedded`, by term. */
export interface TermColumns {
  vectors: Float32Array[];
  reviews: Int32Array;
  ratings: Float64Array;
  /** As rows of the examples. */
  sources: number[][];
}

export function termColumns({ words, starts, tokens, user, rating, scaler }: Examples, descent: Descent): TermColumns {
  const reviews = new Int32Array(words);
  const sums = new Float64Array(words);
  const lastRow = new Int32Array(words).fill(-1);
  const sources = Array.from({ length: words }, (): number[] => []);
  for (let row = 0; row < rating.length; row++) {
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      const term = tokens[at];
      if (lastRow[term] === row) continue;
      lastRow[term] = row;
      reviews[term]++;
      const own = sources[term];
      if (own.length < MOST_SOURCES && (user[row] < 0 || own.every((other) => user[other] !== user[row])))
        own.push(row);
      sums[term] += rating[row];
    }
  }
  // Views of one copy, which leaves the kernel's memory behind.
  const copy = descent.parameters.words.slice();
  const vectors = Array.from({ length: words }, (_, word) => descent.vector(copy, word));
  return { vectors, reviews, sources, ratings: sums.map((sum, term) => onScale(scaler, sum / reviews[term])) };
}

/** The terms of TransRev, then those that only the sentiment model has. */
export function* termRows(
  names: readonly string[],
  { vectors, reviews, ratings, sources }: TermColumns,
  weights: ReadonlyMap<string, number>,
  reviewNumbers: Int32Array,
): Iterable<[string, WordRow]> {
  for (const [term, name] of names.entries()) {
    const embedded = {
      vector: vectors[term],
      reviews: reviews[term],
      rating: ratings[term],
      sources: sources[term].map((row) => reviewNumbers[row]),
    };
    yield [name, { embedded, weight: weights.get(name) }];
  }
  const written = new Set(names);
  for (const [name, weight] of weights) if (!written.has(name)) yield [name, { weight }];
}
