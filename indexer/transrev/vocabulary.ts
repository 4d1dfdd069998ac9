import type { Cutting } from "../../plugin/transrev/terms.js";
import { Growing, sharedArray } from "../growing.js";
import { byteLengthAt, type TextColumn } from "../text/column.js";
import { WordEncoder } from "../text/encode.js";

/** The paper's cut. */
const MOST_WORDS = 200;
const FEWEST_WORDS = 12;
/** Long texts are cut shorter until about this many words are left in all. */
const WORD_BUDGET = 20e6;
const BYTES_PER_WORD = 5;
/** Terms are chosen on evenly spaced reviews, which hold about this many words. */
const SAMPLE_WORDS = 1.5e6;
/** Of words and of pairs each, so that a term's number fits in 16 bits. */
const MOST_TERMS = 2 ** 15 - 1;
/** With fewer texts, hardly a word has two authors. */
const TINY = 100;

export interface Texts {
  user: Int32Array;
  title: TextColumn;
  text: TextColumn;
  bigrams: boolean;
  /** A term must stand in this share of the reviews. */
  leastShare: number;
}

export interface Vocabulary {
  cutting: Cutting;
  /** Commonest first, and words before pairs. */
  terms: string[];
  starts: Uint32Array;
  tokens: Uint16Array;
  /** A 1 for each review that has a word, whether or not the word was kept. */
  written: Uint8Array;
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

function planCut({ user, title, text }: Texts): { maxWords: number; words: number } {
  const lengths = new Float64Array(MOST_WORDS + 1);
  for (let row = 0; row < user.length; row++) {
    const bytes = byteLengthAt(title, row) || byteLengthAt(text, row);
    lengths[Math.min(MOST_WORDS, Math.ceil(bytes / BYTES_PER_WORD))]++;
  }
  for (let maxWords = MOST_WORDS; ; maxWords--) {
    const words = lengths.reduce((sum, reviews, length) => sum + reviews * Math.min(length, maxWords), 0);
    if (words <= WORD_BUDGET || maxWords === FEWEST_WORDS) return { maxWords, words };
  }
}

/** Chooses TransRev's terms and numbers those of every review, in the order that `termsOf` gives them. */
export function buildVocabulary(texts: Texts): Vocabulary {
  const { user, title, text, bigrams, leastShare } = texts;
  const { maxWords, words: expectedWords } = planCut(texts);
  const encoder = new WordEncoder();
  const wordsAt = (row: number): Int32Array => {
    const inTitle = encoder.encode(title, row, maxWords);
    return inTitle.length > 0 ? inTitle : encoder.encode(text, row, maxWords);
  };
  const spacing = Math.max(1, expectedWords / SAMPLE_WORDS);
  const choose = (count: (tally: Tally, words: Int32Array, row: number) => void): number[] => {
    const tally = new Tally();
    let written = 0;
    for (let place = 0; place < user.length; place += spacing) {
      const words = wordsAt(Math.floor(place));
      if (words.length > 0) written++;
      count(tally, words, Math.floor(place));
    }
    return tally.commonest(leastShare * written, written < TINY);
  };

  const keptWords = choose((tally, words, row) => {
    for (let at = 0; at < words.length; at++) tally.add(words[at], row, user[row]);
  });
  const wordTerms = new Int32Array(encoder.words.length).fill(-1);
  for (const [term, word] of keptWords.entries()) wordTerms[word] = term;
  const termOf = (word: number): number => (word < wordTerms.length ? wordTerms[word] : -1);
  /** Negative unless both words were kept. */
  const pairAt = (words: Int32Array, at: number): number => (termOf(words[at - 1]) << 15) | termOf(words[at]);
  const keptPairs = !bigrams
    ? []
    : choose((tally, words, row) => {
        for (let at = 1; at < words.length; at++)
          if (pairAt(words, at) >= 0) tally.add(pairAt(words, at), row, user[row]);
      });
  const pairTerms = new Map(keptPairs.map((pair, place) => [pair, keptWords.length + place]));

  const starts = sharedArray(Uint32Array, user.length + 1);
  const written = sharedArray(Uint8Array, user.length);
  const tokens = new Growing(Uint16Array);
  for (let row = 0; row < user.length; row++) {
    const words = wordsAt(row);
    for (let at = 0; at < words.length; at++) if (termOf(words[at]) >= 0) tokens.push(termOf(words[at]));
    for (let at = 1; at < words.length; at++) {
      const term = pairTerms.get(pairAt(words, at));
      if (term !== undefined) tokens.push(term);
    }
    written[row] = Math.min(1, words.length);
    starts[row + 1] = tokens.length;
  }
  const names = keptWords.map((word) => encoder.words[word]);
  const terms = [...names, ...keptPairs.map((pair) => `${names[pair >> 15]} ${names[pair & MOST_TERMS]}`)];
  return { cutting: { maxWords, bigrams }, terms, starts, tokens: tokens.values, written };
}
