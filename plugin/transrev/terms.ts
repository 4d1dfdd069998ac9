import { Table } from "../generation/tables.js";

/** What TransRev knows of a term. */
export interface Embedded {
  /** v_t */
  vector: Float32Array;
  reviews: number;
  /** The mean rating of the reviews that hold the term. */
  rating: number;
  /** Fewer than three people wrote it, so showing it could give one of them away. */
  rare: boolean;
}

/** Either model may lack a term that the other has. */
export interface Term {
  embedded?: Embedded;
  /** In the sentiment model. */
  weight?: number;
}

/** By word, or by two words with a space between them. TransRev's words come first, the commonest ahead. */
export const WORDS = new Table<Term>("words");

/** How a generation cuts a review into terms. */
export interface Cutting {
  maxWords: number;
  bigrams: boolean;
}

/** The first words, then each pair of neighbours among them. */
export function cut(all: readonly string[], { maxWords, bigrams }: Cutting): string[] {
  const words = all.slice(0, maxWords);
  return bigrams ? [...words, ...words.slice(1).map((word, place) => `${words[place]} ${word}`)] : words;
}
