import type { NgramOptions } from "../../../../plugin/ratings/transrev/words.js";
import { byteLengthAt, type TextColumn } from "../../../corpus/text-column.js";
import { WordEncoder } from "../../../corpus/word-encoder.js";
import { GrowableArray, sharedArray } from "../../../numeric/shared-arrays.js";
import { defineTask } from "../../../workers/task.js";
import { type SampledText, Terms } from "./terms.js";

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
/** With fewer texts, hardly a word has two authors. */
const TINY = 100;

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
  const sample: SampledText[] = [];
  for (let index = 0; index < user.length; index += spacing) {
    for (let part = 0, row = Math.floor(index); part < parts; part++) {
      const words = wordsAt(row, part, masked);
      if (words.length > 0) sample.push({ row, author: user[row], words: words.slice() });
    }
  }
  const leastReviews = Math.max(
    leastShare * sample.length,
    separate ? Math.min(SEPARATE.leastTexts, SEPARATE.leastShare * sample.length) : 0,
  );
  const terms = new Terms(sample, encoder.words, { bigrams, leastReviews, keepsOwn: sample.length < TINY * parts });

  const starts = sharedArray(Uint32Array, parts * user.length + 1);
  const hasWords = sharedArray(Uint8Array, parts * user.length);
  const tokens = new GrowableArray(Uint16Array);
  for (let index = 0; index < hasWords.length; index++) {
    const words = wordsAt(Math.floor(index / parts), index % parts, plain);
    terms.write(words, tokens);
    hasWords[index] = Math.min(1, words.length);
    starts[index + 1] = tokens.length;
  }
  return { ngramOptions: { maxWords, bigrams }, terms: terms.names, starts, tokens: tokens.values, hasWords };
}

export const buildVocabularyTask = defineTask(import.meta.url, buildVocabulary);
