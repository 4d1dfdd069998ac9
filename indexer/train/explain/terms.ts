// Chooses the terms of the explanation model, and turns every review into a vector of them.

import type { PassageModel } from "../../../plugin/explain/tables.js";
import { reviewRow, type TermRows, TermSpace } from "../../../plugin/explain/term-vectors.js";
import { isTerm, REVIEW_WORDS, stemKey, termKey } from "../../../plugin/explain/vocabulary.js";
import type { Reviews } from "../../corpus/corpus.js";
import { WordEncoder } from "../../corpus/word-encoder.js";
import { GrowableArray, sharedArray } from "../../numeric/shared-arrays.js";
import { defineTask } from "../../workers/task.js";

/** A term's number fits in 16 bits. */
const MOST_TERMS = 2 ** 16 - 1;
/** Terms are chosen on at most so many reviews. */
const SAMPLE = 200_000;
/** A term in more than this share of the reviews tells them apart less than its idf says, and weighs less. */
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

function fitTerms(job: {
  reviews: Reviews;
  language: string;
}): Pick<PassageModel, "terms" | "stems" | "idf"> & { content: TermRows } {
  const { count, user, title, text } = job.reviews;
  const encoder = new WordEncoder();
  const byKey = new Map<number, Tally>();
  const byWord: (Tally | undefined)[] = [];
  /** Visits each term of a review, repeats included. */
  const eachTerm = (row: number, visit: (tally: Tally) => void): void => {
    let left = REVIEW_WORDS;
    for (const column of [title, text]) {
      const words = encoder.encode(column, row, left);
      left -= words.length;
      while (byWord.length < encoder.words.length) {
        const word = encoder.words[byWord.length];
        const key = termKey(word, job.language);
        if (!byKey.has(key))
          byKey.set(key, { key, word, reviews: 0, lastRow: -1, firstAuthor: -1, severalAuthors: false, term: -1 });
        byWord.push(isTerm(word) ? byKey.get(key) : undefined);
      }
      for (let at = 0; at < words.length; at++) {
        const tally = byWord[words[at]];
        if (tally) visit(tally);
      }
    }
  };

  const sample = evenlySpaced(count, SAMPLE);
  for (const row of sample) {
    eachTerm(row, (tally) => {
      if (tally.lastRow === row) return;
      tally.lastRow = row;
      if (tally.reviews++ === 0) tally.firstAuthor = user[row];
      else tally.severalAuthors ||= user[row] < 0 || user[row] !== tally.firstAuthor;
    });
  }
  const kept = [...byKey.values()]
    .filter(({ severalAuthors }) => severalAuthors)
    .sort((a, b) => b.reviews - a.reviews)
    .slice(0, MOST_TERMS)
    .sort((a, b) => a.key - b.key);
  for (const [term, tally] of kept.entries()) tally.term = term;
  const idf = Float32Array.from(kept, ({ reviews }) => {
    const share = reviews / (sample.length + 1);
    return -Math.log(share) * Math.min(1, COMMON / share);
  });

  const space = new TermSpace(idf);
  const [starts, scales] = [sharedArray(Int32Array, count + 1), sharedArray(Float32Array, count)];
  const terms = new GrowableArray(Uint16Array);
  for (let row = 0; row < count; row++) {
    const met: number[] = [];
    eachTerm(row, ({ term }) => term >= 0 && met.push(term));
    const own = reviewRow(met);
    for (const term of own) terms.push(term);
    starts[row + 1] = terms.length;
    scales[row] = space.scaleOf(own);
  }
  return {
    terms: Int32Array.from(kept, ({ key }) => key),
    stems: Int32Array.from(kept, ({ word }) => stemKey(word, job.language)),
    idf,
    content: { starts, terms: terms.values, scales },
  };
}

export const fitTermsTask = defineTask(import.meta.url, fitTerms);
