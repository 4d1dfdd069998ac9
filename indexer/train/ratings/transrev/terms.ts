// Chooses the words and the pairs of words that TransRev and the sentiment model learn, from a sample of the texts.

import type { GrowableArray } from "../../../numeric/shared-arrays.js";

/** Of words and of pairs each, so that a term's number fits in 16 bits. */
const MOST_TERMS = 2 ** 15 - 1;
/** Most pairs are rare. They are first counted by this many bits of a hash, so that few need an exact count. */
const SKETCH_BITS = 20;

/** A text as word numbers, with its review and that review's author, or −1. */
export interface SampledText {
  row: number;
  author: number;
  words: Int32Array;
}

export interface TermRules {
  bigrams: boolean;
  /** A term must stand in this many reviews. */
  leastReviews: number;
  /** Whether a term that only one person wrote is kept. */
  keepsOwn: boolean;
}

/** Counts the reviews that hold each key, and notes whether more than one person wrote them. */
class Tally {
  private readonly entries = new Map<number, { reviews: number; row: number; author: number; several: boolean }>();

  add(key: number, { row, author }: SampledText): void {
    const entry = this.entries.get(key);
    if (!entry) {
      this.entries.set(key, { reviews: 1, row, author, several: false });
    } else if (entry.row !== row) {
      entry.reviews++;
      entry.row = row;
      entry.several ||= author < 0 || author !== entry.author;
    }
  }

  commonest({ leastReviews, keepsOwn }: TermRules): number[] {
    const kept = [...this.entries].filter(
      ([, { reviews, several }]) => reviews >= leastReviews && (several || keepsOwn),
    );
    kept.sort((a, b) => b[1].reviews - a[1].reviews);
    return kept.slice(0, MOST_TERMS).map(([key]) => key);
  }
}

function slotAt(words: Int32Array, at: number): number {
  return Math.imul(Math.imul(words[at - 1], 0x85ebca6b) ^ words[at], 0x9e3779b1) >>> (32 - SKETCH_BITS);
}

export class Terms {
  /** By term: the commonest first, and words before pairs. */
  readonly names: string[];
  private readonly sketch = new Uint8ClampedArray(2 ** SKETCH_BITS);
  private readonly leastInSketch: number;
  private readonly wordTerms: Int32Array;
  private readonly pairTerms: Map<number, number>;

  /** `spellings` are by word number. */
  constructor(sample: SampledText[], spellings: string[], rules: TermRules) {
    const [wordTally, pairTally] = [new Tally(), new Tally()];
    for (const text of sample) this.countWords(text, wordTally);
    const words = wordTally.commonest(rules);
    this.wordTerms = new Int32Array(spellings.length).fill(-1);
    for (const [term, word] of words.entries()) this.wordTerms[word] = term;
    this.leastInSketch = Math.min(255, Math.max(rules.leastReviews, rules.keepsOwn ? 1 : 2));
    if (rules.bigrams) for (const text of sample) this.countPairs(text, pairTally);
    const pairs = pairTally.commonest(rules);
    this.pairTerms = new Map(pairs.map((pair, index) => [pair, words.length + index]));
    const names = words.map((word) => spellings[word]);
    this.names = [...names, ...pairs.map((pair) => `${names[pair >> 15]} ${names[pair & MOST_TERMS]}`)];
  }

  /** Adds the terms of a text to `tokens`, in the order that `ngrams` gives them. */
  write(words: Int32Array, tokens: GrowableArray<Uint16Array>): void {
    for (let at = 0; at < words.length; at++) if (this.termOf(words[at]) >= 0) tokens.push(this.termOf(words[at]));
    for (let at = 1; at < words.length; at++) {
      const pair = this.pairAt(words, at);
      const term = pair < 0 ? undefined : this.pairTerms.get(pair);
      if (term !== undefined) tokens.push(term);
    }
  }

  private countWords(text: SampledText, tally: Tally): void {
    const { words } = text;
    for (let at = 0; at < words.length; at++) tally.add(words[at], text);
    for (let at = 1; at < words.length; at++) this.sketch[slotAt(words, at)]++;
  }

  private countPairs(text: SampledText, tally: Tally): void {
    for (let at = 1; at < text.words.length; at++) {
      const pair = this.pairAt(text.words, at);
      if (pair >= 0) tally.add(pair, text);
    }
  }

  private termOf(word: number): number {
    return word < this.wordTerms.length ? this.wordTerms[word] : -1;
  }

  /** The pair that ends at this word. Negative unless both words were kept and the pair may be common enough. */
  private pairAt(words: Int32Array, at: number): number {
    if (this.sketch[slotAt(words, at)] < this.leastInSketch) return -1;
    return (this.termOf(words[at - 1]) << 15) | this.termOf(words[at]);
  }
}
