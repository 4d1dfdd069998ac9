import { onScale } from "../../plugin/ratings/standard.js";
import type { Term } from "../../plugin/transrev/terms.js";
import type { Examples } from "./examples.js";

/** The rows of the word table. */
export function* termRows(
  examples: Examples,
  terms: readonly string[],
  vectors: Float32Array,
): Iterable<[string, Term]> {
  const { starts, tokens, rating, standard } = examples;
  const reviews = new Int32Array(terms.length);
  const sums = new Float64Array(terms.length);
  const lastRow = new Int32Array(terms.length).fill(-1);
  for (let row = 0; row < rating.length; row++) {
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      const term = tokens[at];
      if (lastRow[term] === row) continue;
      lastRow[term] = row;
      reviews[term]++;
      sums[term] += rating[row];
    }
  }
  const dimensions = vectors.length / terms.length;
  for (const [term, name] of terms.entries()) {
    const vector = vectors.slice(term * dimensions, (term + 1) * dimensions);
    yield [name, { vector, reviews: reviews[term], rating: onScale(standard, sums[term] / reviews[term]) }];
  }
}
