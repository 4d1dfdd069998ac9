// The words that search may show to a shopper, as a correction or a suggestion. A word is here only while a listed item
// has it in its title, description or public attributes, or two different customers' reviews of listed items have it.
// The words of requests are never here.

import type { RowGroups } from "../../numeric/groups.js";
import type { ItemSet } from "../../numeric/item-set.js";
import { topIndexes } from "../../numeric/top-k.js";
import { Compounds } from "../../text/compounds.js";
import { memoised } from "../../text/memoised.js";
import { parseSynonyms, type Synonyms } from "./synonyms.js";
import { itemsWithPhrase, StoredTitles, type Titles } from "./titles.js";
import { HOLDERS, type StoredWords, storeWords, WordList } from "./word-list.js";

export const MIN_REVIEWERS = 2;
const MOST_COMPLETIONS = 100;

export interface StoredLexicon {
  language: string;
  /** Their holders are items. */
  catalogue: StoredWords;
  /** The words that only reviews have. Their holders are reviews, each by another customer. */
  reviews: StoredWords;
  /** The item of each of those holders, in the same layout. */
  reviewedItems: Int32Array;
  /** For each item, the indexes in `catalogue` of its title's words. */
  titles: RowGroups;
  /** In the format of Solr's synonym files. */
  synonyms: string;
}

/** A stored lexicon with the look-up structures that are built once for a generation. */
export class Dictionary {
  readonly language: string;
  readonly catalogue: WordList;
  readonly reviews: WordList;
  readonly titles: Titles;
  readonly compounds: Compounds;
  readonly synonyms: Synonyms;

  constructor(readonly stored: StoredLexicon) {
    this.language = stored.language;
    this.catalogue = new WordList(stored.catalogue);
    this.reviews = new WordList(stored.reviews);
    this.titles = new StoredTitles(stored.titles, this.catalogue.size);
    this.compounds = new Compounds(
      [...stored.catalogue.folded, ...stored.reviews.folded],
      [...stored.catalogue.terms, ...stored.reviews.terms],
      stored.language,
    );
    this.synonyms = parseSynonyms(stored.synonyms, stored.language);
  }
}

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

/** What live writes have done to a dictionary. */
export interface LiveWords {
  titles: Titles;
  /** The words of rewritten items. Those that `catalogue` lacks are numbered on from it. */
  words: WordList;
  rewritten: { has(item: number): boolean };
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
  private readonly live: LiveWords;
  private readonly lists: WordList[];
  private readonly spelt = memoised((folded) => this.find((list) => list.spelt(folded)));
  private readonly byEdits = [0, 1, 2].map((edits) =>
    memoised((folded) => this.find((list) => list.near(folded, edits))),
  );
  private readonly phrases = memoised((numbers) =>
    itemsWithPhrase(this.titles, numbers.split(" ").map(Number), this.listed.itemCount),
  );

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
    live?: LiveWords,
    private readonly hiddenReviews: ReadonlySet<number> = new Set(),
  ) {
    const { language, titles, catalogue, reviews } = dictionary;
    this.language = language;
    this.live = live ?? { titles, words: new WordList(storeWords([], language)), rewritten: new Set() };
    this.titles = this.live.titles;
    this.lists = [this.live.words, catalogue, reviews].filter(({ size }) => size > 0);
  }

  /** The word with exactly this spelling, accents aside. */
  word(folded: string): Word | undefined {
    return this.spelt(folded)[0];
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
    const { catalogue } = this.dictionary;
    const [{ stored }, index] =
      number < catalogue.size ? [catalogue, number] : [this.live.words, number - catalogue.size];
    return stored.written[index] || stored.folded[index];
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
    const { dictionary, listed, live } = this;
    const { folded, written, terms, counts } = list.stored;
    const isReviews = list === dictionary.reviews;
    const number = list === live.words ? liveNumber(dictionary, folded[index], index) : isReviews ? -1 : index;
    const items = isReviews ? NO_ITEMS : this.titles.itemsWith(number);
    const standing = list
      .holdersOf(index)
      .filter((holder, at) =>
        isReviews
          ? !this.hiddenReviews.has(holder) && listed.has(dictionary.stored.reviewedItems[HOLDERS * index + at])
          : listed.has(holder) && (list === live.words || !live.rewritten.has(holder)),
      );
    if (standing.length < (isReviews ? MIN_REVIEWERS : 1) && !hasAny(listed, items)) return undefined;
    const word = folded[index];
    return { number, folded: word, written: written[index] || word, term: terms[index], count: counts[index], items };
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

/** The number of a word that stands at this index among the live words. */
export function liveNumber({ catalogue }: Dictionary, folded: string, index: number): number {
  const stored = catalogue.indexOf(folded);
  return stored >= 0 ? stored : catalogue.size + index;
}
