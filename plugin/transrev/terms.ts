import { Table } from "../generation/tables.js";
import { tokenize } from "../text/tokens.js";

export interface Term {
  /** v_t */
  vector: Float32Array;
  reviews: number;
  /** The mean rating of the reviews that hold the term. */
  rating: number;
  /** Fewer than three people wrote it, so showing it could give one of them away. */
  rare: boolean;
}

/** By word, or by two words with a space between them. Written commonest first, and words before pairs. */
export const WORDS = new Table<Term>("words");

/** How a generation cuts a review into terms. */
export interface Cutting {
  maxWords: number;
  bigrams: boolean;
}

/** The words of the title, or of the body where the title has none, then each pair of neighbours among them. */
export function termsOf({ title, text }: { title: string; text: string }, { maxWords, bigrams }: Cutting): string[] {
  const inTitle = tokenize(title);
  const words = (inTitle.length > 0 ? inTitle : tokenize(text)).slice(0, maxWords);
  return bigrams ? [...words, ...words.slice(1).map((word, place) => `${words[place]} ${word}`)] : words;
}
