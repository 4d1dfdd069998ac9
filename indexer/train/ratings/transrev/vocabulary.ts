import type { NgramOptions } from "../../../../plugin/ratings/transrev/words.js";
import { byteLengthAt, type TextColumn } from "../../../corpus/text-column.js";
import { WordEncoder } from "../../../corpus/word-encoder.js";
import { GrowableArray, sharedArray } from "../../../numeric/shared-arrays.js";
import { defineTask } from "../../../workers/task.js";

/** The paper's cut. */
const MOST_WORDS = 200;
const FEWEST_WORDS = 12;
/** Long texts are cut shorter until about this many words are left in all. */
const WORD_BUDGET = 20e6;
/** Titles and bodies read separately are many times longer, and their ends and rare terms were found to add nothing. */
const SEPARATE = { mostWords: 100, wordBudget: 12e6, leastShare: 4e-4, leastTexts: 8 };
const BYTES_PER_WORD = 5;
/** Terms are chosen on evenly spaced reviews, which hold about this many words. */
const SAMPLE_WORDS = 1.5e6;
/** Of words and of pairs each, so that a term's number fits in 16 bits. */
const MOST_TERMS = 2 ** 15 - 1;
/** With fewer texts, hardly a word has two authors. */
const TINY = 100;
/** Most pairs are rare. They are first counted by this many bits of a hash, so that few need an exact count. */
const SKETCH_BITS = 20;

export interface Texts {
  user: Int32Array;
  title: TextColumn;
  text: TextColumn;
  bigrams: boolean;
  /** A term must stand in this share of the texts. */
  leastShare: number;
  /** Review r gives text 2r, its title, and 2r + 1, its body. Otherwise it gives the first of them that has a word. */
  separate?: boolean;
}

export interface Vocabulary {
  ngramOptions: NgramOptions;
  /** Commonest first, and words before pairs. */
  terms: string[];
  starts: Uint32Array;
  tokens: Uint16Array;
  /** A 1 for each text that has a word, whether or not the word was kept. */
  hasWords: Uint8Array;
}

/** Counts the reviews that hold each key, and notes whether more than one person wrote them. */
class Tally {
  private readonly entries = new Map<number, { reviews: number; row: number; author: number; several: boolean }>();

  add(key: number, row: number, author: number): void {
    const entry = this.entries.get(key);
    if (!entry) {
      this.entries.set(key, { reviews: 1, row, author, several: false });
    } else if (entry.row !== row) {
      entry.reviews++;
      entry.row = row;
      entry.several ||= author < 0 || author !== entry.author;
    }
  }

  commonest(leastReviews: number, tiny: boolean): number[] {
    const kept = [...this.entries].filter(([, { reviews, several }]) => reviews >= leastReviews && (several || tiny));
    kept.sort(([, a], [, b]) => b.reviews - a.reviews);
    return kept.slice(0, MOST_TERMS).map(([key]) => key);
  }
}

function slotAt(words: Int32Array, at: number): number {
  return Math.imul(Math.imul(words[at - 1], 0x85ebca6b) ^ words[at], 0x9e3779b1) >>> (32 - SKETCH_BITS);
}

function planTruncation({ user, title, text, separate }: Texts): { maxWords: number; words: number } {
  const [most, budget] = separate ? [SEPARATE.mostWords, SEPARATE.wordBudget] : [MOST_WORDS, WORD_BUDGET];
  const lengths = new Float64Array(most + 1);
  const count = (bytes: number): number => lengths[Math.min(most, Math.ceil(bytes / BYTES_PER_WORD))]++;
  for (let row = 0; row < user.length; row++) {
    if (separate) count(byteLengthAt(title, row));
    count((!separate && byteLengthAt(title, row)) || byteLengthAt(text, row));
  }
  for (let maxWords = most; ; maxWords--) {
    const words = lengths.reduce((sum, texts, length) => sum + texts * Math.min(length, maxWords), 0);
    if (words <= budget || maxWords === FEWEST_WORDS) return { maxWords, words };
  }
}

/** Chooses terms and numbers those of every text, in the order that `ngrams` gives them. */
export function buildVocabulary(texts: Texts): Vocabulary {
  const { user, title, text, bigrams, leastShare, separate } = texts;
  const { maxWords, words: expectedWords } = planTruncation(texts);
  const encoder = new WordEncoder();
  const parts = separate ? 2 : 1;
  const wordsAt = (row: number, part: number, encode: (column: TextColumn, row: number) => Int32Array): Int32Array => {
    const words = encode(part === 0 ? title : text, row);
    return separate || words.length > 0 ? words : encode(text, row);
  };
  const plain = (column: TextColumn, row: number): Int32Array => encoder.encode(column, row, maxWords);
  // Terms are chosen on masked texts, so that no part of an address or a phone number becomes one.
  const masked = (column: TextColumn, row: number): Int32Array =>
    encoder.encodeMasked(column, row).subarray(0, maxWords);
  const spacing = Math.max(1, expectedWords / SAMPLE_WORDS);
  const sample = (use: (words: Int32Array, row: number) => void): void => {
    for (let index = 0; index < user.length; index += spacing) {
      for (let part = 0; part < parts; part++) use(wordsAt(Math.floor(index), part, masked), Math.floor(index));
    }
  };

  const wordTally = new Tally();
  const sketch = new Uint8ClampedArray(2 ** SKETCH_BITS);
  let sampled = 0;
  sample((words, row) => {
    if (words.length > 0) sampled++;
    for (let at = 0; at < words.length; at++) wordTally.add(words[at], row, user[row]);
    for (let at = 1; at < words.length; at++) sketch[slotAt(words, at)]++;
  });
  const least = Math.max(
    leastShare * sampled,
    separate ? Math.min(SEPARATE.leastTexts, SEPARATE.leastShare * sampled) : 0,
  );
  const tiny = sampled < TINY * parts;
  const keptWords = wordTally.commonest(least, tiny);
  const wordTerms = new Int32Array(encoder.words.length).fill(-1);
  for (const [term, word] of keptWords.entries()) wordTerms[word] = term;
  const termOf = (word: number): number => (word < wordTerms.length ? wordTerms[word] : -1);
  /** Negative unless both words were kept. */
  const pairAt = (words: Int32Array, at: number): number => (termOf(words[at - 1]) << 15) | termOf(words[at]);
  const leastInSketch = Math.min(255, Math.max(least, tiny ? 1 : 2));
  const mayBeKept = (words: Int32Array, at: number): boolean =>
    sketch[slotAt(words, at)] >= leastInSketch && pairAt(words, at) >= 0;
  const pairTally = new Tally();
  if (bigrams) {
    sample((words, row) => {
      for (let at = 1; at < words.length; at++)
        if (mayBeKept(words, at)) pairTally.add(pairAt(words, at), row, user[row]);
    });
  }
  const keptPairs = pairTally.commonest(least, tiny);
  const pairTerms = new Map(keptPairs.map((pair, index) => [pair, keptWords.length + index]));

  const starts = sharedArray(Uint32Array, parts * user.length + 1);
  const hasWords = sharedArray(Uint8Array, parts * user.length);
  const tokens = new GrowableArray(Uint16Array);
  for (let index = 0; index < hasWords.length; index++) {
    const words = wordsAt(Math.floor(index / parts), index % parts, plain);
    for (let at = 0; at < words.length; at++) if (termOf(words[at]) >= 0) tokens.push(termOf(words[at]));
    for (let at = 1; at < words.length; at++) {
      const term = mayBeKept(words, at) ? pairTerms.get(pairAt(words, at)) : undefined;
      if (term !== undefined) tokens.push(term);
    }
    hasWords[index] = Math.min(1, words.length);
    starts[index + 1] = tokens.length;
  }
  const names = keptWords.map((word) => encoder.words[word]);
  const terms = [...names, ...keptPairs.map((pair) => `${names[pair >> 15]} ${names[pair & MOST_TERMS]}`)];
  return { ngramOptions: { maxWords, bigrams }, terms, starts, tokens: tokens.values, hasWords };
}

export const buildVocabularyTask = defineTask(import.meta.url, buildVocabulary);
