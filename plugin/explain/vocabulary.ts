import { sortedIndexOf } from "../numeric/binary-search.js";
import { groupBy } from "../numeric/groups.js";
import { fingerprint } from "../rows/review.js";
import { termOf } from "../text/terms.js";
import { tokenize } from "../text/tokens.js";
import type { PolarityWord } from "./polarity.js";
import type { Written } from "./sentences.js";
import type { PassageModel } from "./tables.js";
import { reviewRow } from "./term-vectors.js";
import { COMPLAINT, NEGATIONS, PRAISE, RESERVATIONS, STOP_WORDS } from "./word-lists.js";

/** Only so many words of a review stand in its vector. */
export const REVIEW_WORDS = 200;
const REMEMBERED_WORDS = 100_000;

/** Numbers, and the shortest words of Latin script, say nothing about a product. */
export function isTerm(word: string): boolean {
  return !/^(?:\d+|\p{sc=Latin}{1,2})$/u.test(word);
}

export function stemKey(word: string, language: string): number {
  return fingerprint(termOf(word, language));
}

/** English words stay whole, since "picks" foretells other reviews than "pick" does. Other languages inflect too much. */
export function termKey(word: string, language: string): number {
  return language === "en" ? fingerprint(word) : stemKey(word, language);
}

/** Turns text into the words and terms of the explanation model. */
export class PassageVocabulary<Model extends PassageModel> {
  private readonly known = new Map<string, PolarityWord>();
  private byStem?: Map<number, number[]>;

  constructor(readonly model: Model) {}

  wordsOf(text: string): PolarityWord[] {
    return tokenize(text).map((word) => this.known.get(word) ?? this.lookUp(word));
  }

  /** The terms of a review's vector. */
  termsOf({ title, text }: Written): number[] {
    const words = this.wordsOf(`${title}\n${text}`.slice(0, 20 * REVIEW_WORDS)).slice(0, REVIEW_WORDS);
    return reviewRow(words.map(({ term }) => term).filter((term) => term >= 0));
  }

  /** The terms of every form of a query's words. */
  formsOf(query: string): number[] {
    const { stems, language } = this.model;
    this.byStem ??= groupBy(stems.keys(), (term) => stems[term]);
    const keys = new Set(this.wordsOf(query).flatMap(({ text, isStop }) => (isStop ? [] : stemKey(text, language))));
    return [...keys].flatMap((key) => this.byStem?.get(key) ?? []);
  }

  private lookUp(text: string): PolarityWord {
    if (this.known.size === REMEMBERED_WORDS) this.known.clear();
    const { terms, language } = this.model;
    const word = {
      text,
      term: isTerm(text) ? sortedIndexOf(terms, termKey(text, language)) : -1,
      valence: Number(PRAISE.has(text)) - Number(COMPLAINT.has(text)),
      isStop: STOP_WORDS.has(text) || RESERVATIONS.has(text) || !isTerm(text),
      isNegation: NEGATIONS.has(text),
    };
    this.known.set(text, word);
    return word;
  }
}
