// Chooses the terms of the explanation model, and turns every review into a vector of them.

import type { PassageModel } from "../../../plugin/explain/tables.js";
import type { TermRows } from "../../../plugin/explain/term-sum.js";
import { TermSpace } from "../../../plugin/explain/term-vectors.js";
import { isTerm, REVIEW_WORDS, stemKey, termKey } from "../../../plugin/explain/vocabulary.js";
import { STOP_WORDS } from "../../../plugin/explain/word-lists.js";
import type { Reviews } from "../../corpus/corpus.js";
import { byteLengthAt, type TextColumn } from "../../corpus/text-column.js";
import { WordEncoder } from "../../corpus/word-encoder.js";
import { sharedArray } from "../../numeric/shared-arrays.js";
import { defineTask } from "../../workers/task.js";

/** A term's number fits in 16 bits. */
const MOST_TERMS = 2 ** 16 - 1;
/** Terms are chosen on at most so many reviews. */
const SAMPLE = 200_000;
/** A term in more than this share of the reviews tells them apart less than its idf says, and weighs less. A stop word is then left out. */
const COMMON = 0.1;

/** At most `most` evenly spaced numbers below `count`. */
export function evenlySpaced(count: number, most: number): number[] {
  const size = Math.min(count, most);
  return Array.from({ length: size }, (_, index) => Math.floor((index * count) / size));
}

interface Tally {
  key: number;
  /** The first word met that has this key. */
  word: string;
  reviews: number;
  lastRow: number;
  firstAuthor: number;
  severalAuthors: boolean;
  /** −1 unless it is kept. */
  term: number;
}

/** Reads reviews as the tallies of their words. */
class Tallies {
  readonly byKey = new Map<number, Tally>();
  private readonly encoder = new WordEncoder();
  /** By word number. Undefined for a word that is no term. */
  private readonly byWord: (Tally | undefined)[] = [];

  constructor(
    private readonly reviews: Reviews,
    private readonly language: string,
  ) {}

  /** Of each term of a review, repeats included. */
  of(row: number): Tally[] {
    const found: Tally[] = [];
    const inTitle = this.read(this.reviews.title, row, REVIEW_WORDS, found);
    this.read(this.reviews.text, row, REVIEW_WORDS - inTitle, found);
    return found;
  }

  /** Adds to `found`, and gives how many words it read. */
  private read(column: TextColumn, row: number, most: number, found: Tally[]): number {
    const { encoder, byWord } = this;
    const words = encoder.encode(column, row, most);
    while (byWord.length < encoder.words.length) byWord.push(this.tallyOf(encoder.words[byWord.length]));
    for (let at = 0; at < words.length; at++) {
      const tally = byWord[words[at]];
      if (tally) found.push(tally);
    }
    return words.length;
  }

  private tallyOf(word: string): Tally | undefined {
    if (!isTerm(word)) return undefined;
    const key = termKey(word, this.language);
    if (!this.byKey.has(key))
      this.byKey.set(key, { key, word, reviews: 0, lastRow: -1, firstAuthor: -1, severalAuthors: false, term: -1 });
    return this.byKey.get(key);
  }
}

function countReview(tallies: readonly Tally[], row: number, author: number): void {
  for (const tally of tallies) {
    if (tally.lastRow === row) continue;
    tally.lastRow = row;
    if (tally.reviews++ === 0) tally.firstAuthor = author;
    else tally.severalAuthors ||= author < 0 || author !== tally.firstAuthor;
  }
}

/** The vector of every review. */
function contentOf({ count, title, text }: Reviews, tallies: Tallies, space: TermSpace): TermRows {
  // Room for the most terms that there can be. Memory that is never written costs nothing.
  let room = 0;
  for (let row = 0; row < count; row++)
    room += Math.min(REVIEW_WORDS, 2 * (byteLengthAt(title, row) + byteLengthAt(text, row)));
  const terms = sharedArray(Uint16Array, room);
  const [starts, scales] = [sharedArray(Int32Array, count + 1), sharedArray(Float32Array, count)];
  for (let row = 0; row < count; row++) {
    const met: number[] = [];
    for (const { term } of tallies.of(row)) if (term >= 0) met.push(term);
    const own = space.reviewRow(met);
    terms.set(own, starts[row]);
    starts[row + 1] = starts[row] + own.length;
    scales[row] = space.scaleOf(own);
  }
  return { starts, terms, scales };
}

function fitTerms(job: {
  reviews: Reviews;
  language: string;
}): Pick<PassageModel, "terms" | "stems" | "idf"> & { content: TermRows } {
  const { count, user } = job.reviews;
  const tallies = new Tallies(job.reviews, job.language);
  const sample = evenlySpaced(count, SAMPLE);
  for (const row of sample) countReview(tallies.of(row), row, user[row]);
  const kept = [...tallies.byKey.values()]
    .filter(({ severalAuthors }) => severalAuthors)
    .filter(({ word, reviews }) => reviews <= COMMON * sample.length || !STOP_WORDS.has(word))
    .sort((a, b) => b.reviews - a.reviews)
    .slice(0, MOST_TERMS)
    .sort((a, b) => a.key - b.key);
  for (const [term, tally] of kept.entries()) tally.term = term;
  const idf = Float32Array.from(kept, ({ reviews }) => {
    const share = reviews / (sample.length + 1);
    return -Math.log(share) * Math.min(1, COMMON / share);
  });
  return {
    terms: Int32Array.from(kept, ({ key }) => key),
    stems: Int32Array.from(kept, ({ word }) => stemKey(word, job.language)),
    idf,
    content: contentOf(job.reviews, tallies, new TermSpace(idf)),
  };
}

export const fitTermsTask = defineTask(import.meta.url, fitTerms);
