// The words that search may show to a shopper, as a correction or a suggestion. A word is here only while a listed item
// has it in its title, description or public attributes, or two different customers' reviews of listed items have it.
// The words of requests are never here.

import type { ItemSet } from "../../numeric/item-set.js";
import { topIndexes } from "../../numeric/top-k.js";
import { memoised } from "../../text/memoised.js";
import type { Dictionary } from "./dictionary.js";
import { LiveWords } from "./live-words.js";
import { itemsWithPhrase, type Titles } from "./titles.js";
import { HOLDERS, type WordList } from "./word-list.js";

export const MIN_REVIEWERS = 2;
const MOST_COMPLETIONS = 100;

export interface Word {
  /** What titles hold. */
  number: number;
  folded: string;
  written: string;
  term: string;
  /** How often it occurs. */
  count: number;
  /** The items that have it in their title. */
  items: Int32Array;
}

const NO_ITEMS = new Int32Array();
const NO_WORDS: readonly Word[] = [];

export function hasAny(set: ItemSet, items: Int32Array): boolean {
  for (let at = 0; at < items.length; at++) if (set.has(items[at])) return true;
  return false;
}

/** A dictionary as it stands between two live changes. */
export class Lexicon {
  readonly language: string;
  readonly titles: Titles;
  private readonly lists: WordList[];
  private readonly byEdits = [0, 1, 2].map((edits) =>
    memoised((folded) => this.find((list) => list.near(folded, edits))),
  );
  private readonly phrases = memoised((numbers) =>
    itemsWithPhrase(this.titles, numbers.split(" ").map(Number), this.listed.itemCount),
  );

  /** The word with exactly this spelling, accents aside. */
  readonly word = memoised((folded) => {
    for (const list of this.lists) {
      const index = list.indexOf(folded);
      const word = index < 0 ? undefined : this.shownWord(list, index);
      if (word) return word;
    }
    return undefined;
  });

  /** The inflections of a term. */
  readonly withTerm = memoised((term) => this.find((list) => list.withTerm(term)));

  /** The commonest words that start so, those of titles first. */
  readonly startingWith = memoised((start) =>
    this.find((list) => {
      const indexes = list.startingWith(start);
      const inTitles = (index: number): number =>
        list === this.dictionary.catalogue ? this.titles.itemsWith(index).length : 0;
      const scores = indexes.map((index) => 1e6 * inTitles(index) + list.stored.counts[index]);
      return Array.from(topIndexes(scores, MOST_COMPLETIONS), (at) => indexes[at]);
    }),
  );

  constructor(
    readonly dictionary: Dictionary,
    /** The items that may be shown. */
    readonly listed: ItemSet,
    private readonly live = new LiveWords(dictionary.catalogue, dictionary.titles, dictionary.language),
    private readonly hiddenReviews: ReadonlySet<number> = new Set(),
  ) {
    this.language = dictionary.language;
    this.titles = live.titles(listed.itemCount);
    this.lists = [live.newWords, dictionary.catalogue, dictionary.reviews].filter(({ size }) => size > 0);
  }

  near(folded: string, edits: 0 | 1 | 2): readonly Word[] {
    return this.byEdits[edits](folded);
  }

  /** The items whose titles have these words in a row. */
  itemsWith(words: readonly Word[]): Int32Array {
    if (words.length === 1) return words[0].items;
    return words.some(({ items }) => items.length === 0)
      ? NO_ITEMS
      : this.phrases(words.map(({ number }) => number).join(" "));
  }

  /** How a word of a title is written. */
  titleWord(number: number): string {
    const { size, stored } = this.dictionary.catalogue;
    return number < size ? stored.written[number] || stored.folded[number] : this.live.writtenAs(number);
  }

  /** Searches each list, and keeps the words that may be shown. */
  private find(search: (list: WordList) => number[]): readonly Word[] {
    const words: Word[] = [];
    for (const list of this.lists) {
      for (const index of search(list)) {
        const word = this.shownWord(list, index);
        if (word && !words.some(({ folded }) => folded === word.folded)) words.push(word);
      }
    }
    return words.length > 0 ? words : NO_WORDS;
  }

  private shownWord(list: WordList, index: number): Word | undefined {
    const { catalogue, reviews } = this.dictionary;
    const { written, terms, counts } = list.stored;
    const folded = list.stored.folded[index];
    const number = list === catalogue ? index : list === reviews ? -1 : this.live.numberOf(folded);
    const items = number < 0 ? NO_ITEMS : this.titles.itemsWith(number);
    if (list === reviews ? !this.isReviewed(index) : !hasAny(this.listed, items) && !this.isHeld(list, index))
      return undefined;
    return { number, folded, written: written[index] || folded, term: terms[index], count: counts[index], items };
  }

  /** Whether a listed item's own text has the word today. */
  private isHeld(list: WordList, index: number): boolean {
    const { listed, live } = this;
    if (list.holdersOf(index).some((item) => listed.has(item) && !live.has(item))) return true;
    for (const item of live.holdersOf(list.stored.folded[index])) if (listed.has(item)) return true;
    return false;
  }

  /** Whether enough reviews of listed items still have this one of the reviews' words. */
  private isReviewed(index: number): boolean {
    const { reviews, reviewedItems } = this.dictionary;
    const standing = reviews
      .holdersOf(index)
      .filter((review, at) => !this.hiddenReviews.has(review) && this.listed.has(reviewedItems[HOLDERS * index + at]));
    return standing.length >= MIN_REVIEWERS;
  }
}

/** So many words' results are kept by `perWord`, since each can hold dozens of variants. */
const REMEMBERED_WORDS = 10_000;

/** A function of a word that remembers its results for as long as the lexicon stands. They are shared. */
export function perWord<Value>(compute: (lexicon: Lexicon, word: string) => Value): typeof compute {
  const byLexicon = new WeakMap<Lexicon, (word: string) => Value>();
  return (lexicon, word) => {
    let known = byLexicon.get(lexicon);
    if (!known) {
      known = memoised((each) => compute(lexicon, each), REMEMBERED_WORDS);
      byLexicon.set(lexicon, known);
    }
    return known(word);
  };
}
