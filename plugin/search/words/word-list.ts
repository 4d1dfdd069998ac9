// A sorted list of words, searched by spelling, by beginning, by term and by edit distance.

import { partitionPoint } from "../../numeric/binary-search.js";
import { groupBy } from "../../numeric/groups.js";
import { bitCount } from "../../numeric/item-set.js";
import { foldAccents, termOf } from "../../text/terms.js";

/** How many holders are kept for each word. */
export const HOLDERS = 4;

export interface WordEntry {
  /** In lower case, with its accents. */
  written: string;
  count: number;
  /** Some of the items or reviews that have the word, by which it is known whether it may still be shown. */
  holders: number[];
}

/** Columns, in the order of `folded`. */
export interface StoredWords {
  folded: string[];
  /** Empty where it is the same as `folded`. */
  written: string[];
  terms: string[];
  /** Indexes, in the order of `terms`. */
  byTerm: Int32Array;
  counts: Int32Array;
  /** `HOLDERS` for each word, padded with −1. */
  holders: Int32Array;
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Entries that differ only in accents become one word, written in the commonest way. */
export function storeWords(entries: readonly WordEntry[], language: string): StoredWords {
  const merged = new Map<string, WordEntry>();
  for (const entry of entries.toSorted((a, b) => b.count - a.count)) {
    const key = foldAccents(entry.written);
    const known = merged.get(key);
    merged.set(key, known ? { ...known, count: known.count + entry.count } : entry);
  }
  const folded = [...merged.keys()].sort();
  const sorted = folded.map((key) => merged.get(key) as WordEntry);
  const terms = sorted.map(({ written }) => termOf(written, language));
  const holders = new Int32Array(HOLDERS * folded.length).fill(-1);
  for (const [index, entry] of sorted.entries()) holders.set(entry.holders.slice(0, HOLDERS), HOLDERS * index);
  return {
    folded,
    written: sorted.map(({ written }, index) => (written === folded[index] ? "" : written)),
    terms,
    byTerm: Int32Array.from(folded.keys()).sort((a, b) => compare(terms[a], terms[b]) || a - b),
    counts: Int32Array.from(sorted, ({ count }) => count),
    holders,
  };
}

/** A bit for each letter that a word has. One edit changes at most two bits, which rules most words out cheaply. */
function signature(word: string): number {
  let bits = 0;
  for (let at = 0; at < word.length; at++) bits |= 1 << word.charCodeAt(at);
  return bits;
}

/** Three rows of the distance matrix. No word is this long. */
const rows = [0, 1, 2].map(() => new Int32Array(256));

/** The insertions, deletions, replacements and swaps of neighbours from one word to another, or over `most`. */
export function editDistance(a: string, b: string, most: number): number {
  let older = rows[0];
  let above = rows[1];
  let row = rows[2];
  for (let j = 0; j <= b.length; j++) above[j] = j;
  for (let i = 1; i <= a.length; i++) {
    const letter = a.charCodeAt(i - 1);
    let least = i;
    row[0] = i;
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + +(letter !== b.charCodeAt(j - 1)));
      if (i > 1 && j > 1 && letter === b.charCodeAt(j - 2) && a.charCodeAt(i - 2) === b.charCodeAt(j - 1))
        row[j] = Math.min(row[j], older[j - 2] + 1);
      least = Math.min(least, row[j]);
    }
    if (least > most) return least;
    const spare = older;
    older = above;
    above = row;
    row = spare;
  }
  return above[b.length];
}

/** The indexes of the words of one length, by their first letter and by their last. */
type ByEnds = Record<"first" | "last", Map<string, number[]>>;

export class WordList {
  /** For each length of word that has been searched. */
  private readonly byLength = new Map<number, ByEnds>();
  /** By index, for the words of those lengths. */
  private readonly signatures: Int32Array;

  constructor(readonly stored: StoredWords) {
    this.signatures = new Int32Array(stored.folded.length);
  }

  get size(): number {
    return this.stored.folded.length;
  }

  /** −1 for a word that the list lacks. */
  indexOf(folded: string): number {
    const words = this.stored.folded;
    const index = partitionPoint((at) => words[at] < folded, 0, words.length);
    return words[index] === folded ? index : -1;
  }

  startingWith(start: string): number[] {
    const words = this.stored.folded;
    const found: number[] = [];
    for (let at = partitionPoint((each) => words[each] < start, 0, words.length); words[at]?.startsWith(start); at++)
      found.push(at);
    return found;
  }

  withTerm(term: string): number[] {
    const { terms, byTerm } = this.stored;
    const found: number[] = [];
    for (
      let at = partitionPoint((each) => terms[byTerm[each]] < term, 0, terms.length);
      terms[byTerm[at]] === term;
      at++
    )
      found.push(byTerm[at]);
    return found;
  }

  /**
   * The words within `edits` of `folded` that share its first letter or, at one edit, its last. In a word of three
   * letters or more, one edit cannot change both.
   */
  near(folded: string, edits: number): number[] {
    const words = this.stored.folded;
    const own = signature(folded);
    const found: number[] = [];
    for (let length = folded.length - edits; length <= folded.length + edits; length++) {
      const { first, last } = this.ofLength(length);
      const bits = 2 * edits - Math.abs(length - folded.length);
      const isNear = (index: number): boolean =>
        bitCount(own ^ this.signatures[index]) <= bits && editDistance(folded, words[index], edits) <= edits;
      const near = new Set(first.get(folded[0])?.filter(isNear));
      if (edits === 1)
        for (const index of last.get(folded[folded.length - 1]) ?? []) if (isNear(index)) near.add(index);
      found.push(...[...near].sort((a, b) => a - b));
    }
    return found;
  }

  holdersOf(index: number): number[] {
    const { holders } = this.stored;
    const found: number[] = [];
    for (let at = HOLDERS * index; at < HOLDERS * (index + 1) && holders[at] >= 0; at++) found.push(holders[at]);
    return found;
  }

  private ofLength(length: number): ByEnds {
    let ends = this.byLength.get(length);
    if (ends) return ends;
    const { folded } = this.stored;
    const indexes: number[] = [];
    for (let index = 0; index < folded.length; index++) if (folded[index].length === length) indexes.push(index);
    for (const index of indexes) this.signatures[index] = signature(folded[index]);
    ends = {
      first: groupBy(indexes, (index) => folded[index][0]),
      last: groupBy(indexes, (index) => folded[index][length - 1]),
    };
    this.byLength.set(length, ends);
    return ends;
  }
}
