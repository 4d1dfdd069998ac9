import { sortedIndexOf } from "../numeric/binary-search.js";
import { fingerprint } from "../rows/review.js";
import { termOf } from "../text/terms.js";
import { WordNumbers } from "../text/word-numbers.js";
import { joined, type Written } from "./sentences.js";
import type { PassageModel } from "./tables.js";
import { TermSpace } from "./term-vectors.js";
import * as lists from "./word-lists.js";

/** Only so many words of a review stand in its vector. */
export const REVIEW_WORDS = 200;
const REMEMBERED_WORDS = 100_000;

/** A word as the explanation model knows it, with the lists that every sentence is checked against. */
export interface Word {
  text: string;
  /** The number of its term, or −1. */
  term: number;
  /** 1 for a listed word of praise, −1 for one of complaint, else 0. */
  valence: number;
  isStop: boolean;
  isNegation: boolean;
  isReservation: boolean;
  isMildPraise: boolean;
  isService: boolean;
  isHypothetical: boolean;
}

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
  readonly space: TermSpace;
  private numbers = new WordNumbers();
  /** By the number that `numbers` gives. */
  private known: Word[] = [];

  constructor(readonly model: Model) {
    this.space = new TermSpace(model.idf);
  }

  wordsOf(text: string): Word[] {
    if (this.known.length > REMEMBERED_WORDS) [this.numbers, this.known] = [new WordNumbers(), []];
    const { numbers, known } = this;
    const encoded = numbers.encodeText(text);
    while (known.length < numbers.words.length) known.push(this.lookUp(numbers.words[known.length]));
    const words = new Array<Word>(encoded.length);
    for (let at = 0; at < encoded.length; at++) words[at] = known[encoded[at]];
    return words;
  }

  /** The terms of a review's vector. */
  termsOf(review: Written): number[] {
    const words = this.wordsOf(joined(review).slice(0, 20 * REVIEW_WORDS)).slice(0, REVIEW_WORDS);
    return this.space.reviewRow(words.map(({ term }) => term).filter((term) => term >= 0));
  }

  private lookUp(text: string): Word {
    const { terms, language } = this.model;
    const valence = Number(lists.PRAISE.has(text)) - Number(lists.COMPLAINT.has(text));
    const isReservation = lists.RESERVATIONS.has(text);
    const hasTerm = isTerm(text);
    return {
      text,
      term: hasTerm ? sortedIndexOf(terms, termKey(text, language)) : -1,
      valence,
      isStop: valence === 0 && (isReservation || !hasTerm || lists.STOP_WORDS.has(text)),
      isNegation: lists.NEGATIONS.has(text),
      isReservation,
      isMildPraise: lists.MILD_PRAISE.has(text),
      isService: lists.SERVICE.has(text),
      isHypothetical: lists.HYPOTHETICAL.has(text),
    };
  }
}
