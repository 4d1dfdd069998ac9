import type { Ratings } from "../ratings/ratings.js";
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

export function examplesOf(ratings: Ratings, { terms, cutting, starts, tokens }: Vocabulary): Examples {
  return { ...ratings, words: terms.length, longest: 2 * cutting.maxWords, starts, tokens };
}
