import { sharedArray } from "../../../numeric/shared-arrays.js";
import type { Ratings } from "../baseline/ratings.js";
import type { Vocabulary } from "./vocabulary.js";

/** Ratings with their words. The words of review r are `tokens[starts[r]]` up to `tokens[starts[r + 1]]`. */
export interface Examples extends Ratings {
  words: number;
  /** No review has more words. */
  longest: number;
  starts: Uint32Array;
  tokens: Uint16Array;
}

export function tokensAt({ starts, tokens }: Examples, row: number): Uint16Array {
  return tokens.subarray(starts[row], starts[row + 1]);
}

export function examplesOf(ratings: Ratings, { terms, ngramOptions, starts, tokens }: Vocabulary): Examples {
  return { ...ratings, words: terms.length, longest: 2 * ngramOptions.maxWords, starts, tokens };
}

/** Numbers the values of these rows from 0, in the order met. −1 stays. */
function renumbered(column: Int32Array, rows: Int32Array): [size: number, column: Int32Array] {
  const numbers = new Map([[-1, -1]]);
  for (const row of rows) if (!numbers.has(column[row])) numbers.set(column[row], numbers.size - 1);
  return [numbers.size - 1, rows.map((row) => numbers.get(column[row]) as number)];
}

/** These rows as a set of their own, whose cost does not depend on the size of the whole. */
export function pickExamples(examples: Examples, rows: Int32Array): Examples {
  const [users, user] = renumbered(examples.user, rows);
  const [items, item] = renumbered(examples.item, rows);
  const rating = new Float32Array(rows.length).map((_, index) => examples.rating[rows[index]]);
  const starts = new Uint32Array(rows.length + 1);
  for (const [index, row] of rows.entries()) starts[index + 1] = starts[index] + tokensAt(examples, row).length;
  const tokens = sharedArray(Uint16Array, starts[rows.length]);
  for (const [index, row] of rows.entries()) tokens.set(tokensAt(examples, row), starts[index]);
  return { ...examples, users, user, items, item, rating, starts, tokens };
}
