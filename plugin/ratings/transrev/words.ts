import { Table } from "../../generation/table.js";

/** A term that fewer people wrote is never shown, since it could give one of them away. */
export const FEWEST_AUTHORS = 3;

/** What TransRev knows of a term. */
export interface Embedded {
  /** v_t */
  vector: Float32Array;
  reviews: number;
  /** The mean rating of the reviews that hold the term. */
  rating: number;
  /** The numbers of a few reviews that hold the term, each by another author. Each guest counts as one. */
  sources: number[];
}

/** Either model may lack a term that the other has. */
export interface WordRow {
  embedded?: Embedded;
  /** In the sentiment model. */
  weight?: number;
}

/** By word, or by two words with a space between them. TransRev's words come first, the commonest ahead. */
export const WORDS = new Table<WordRow>("words", "keyed by word");

/** How a generation cuts a review into terms. */
export interface NgramOptions {
  maxWords: number;
  bigrams: boolean;
}

/** The first words, then each pair of neighbours among them. */
export function ngrams(all: readonly string[], { maxWords, bigrams }: NgramOptions): string[] {
  const words = all.slice(0, maxWords);
  return bigrams ? [...words, ...words.slice(1).map((word, index) => `${words[index]} ${word}`)] : words;
}
