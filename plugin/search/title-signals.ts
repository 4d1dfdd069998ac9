// How a title answers a short query: which of its keywords the title has, how exactly, and in what order.

import type { Query } from "./query.js";
import type { Titles } from "./words/titles.js";
import type { Variant } from "./words/variants.js";
import { SURE } from "./words/variants.js";

/** Each is a share, from 0 to 1. */
export const TITLE_SIGNALS = [
  "idf of the keywords in the title",
  "keywords in the title",
  "every keyword in the title",
  "keywords in the title as typed",
  "keywords side by side in the title",
  "last keyword in the title",
  "the query as a phrase of the title",
];
const [IDF, COUNT, EVERY, AS_TYPED, SIDE_BY_SIDE, LAST, PHRASE] = TITLE_SIGNALS.keys();
/** `retrieve` adds up the signals before this one from the titles' postings. Reranking adds the others. */
export const FIRST_RERANKED = AS_TYPED;

export class TitleMatcher {
  /** By the number of a variant's first word. */
  private readonly variants = new Map<number, { keyword: number; variant: Variant }[]>();
  /** A bit for each of those numbers modulo 32, which rules most of a title's words out before they are looked up. */
  private sieve = 0;
  /** The keywords that are not ignored. */
  private readonly counted: number[];
  /** For each keyword, in the title last matched: its best confidence, and where it starts and ends, a bit a word. */
  private readonly confidences: number[];
  private readonly starts: number[];
  private readonly ends: number[];

  constructor(
    private readonly query: Query,
    private readonly titles: Titles,
  ) {
    const { keywords, shares } = query;
    keywords.forEach(({ variants }, keyword) => {
      for (const variant of variants) {
        if (variant.items.length === 0) continue;
        const { number } = variant.words[0];
        this.sieve |= 1 << number;
        if (!this.variants.get(number)?.push({ keyword, variant })) this.variants.set(number, [{ keyword, variant }]);
      }
    });
    this.counted = shares.map((_, keyword) => keyword).filter((keyword) => shares[keyword] > 0);
    this.confidences = keywords.map(() => 0);
    this.starts = keywords.map(() => 0);
    this.ends = keywords.map(() => 0);
  }

  /** Whether no title has any keyword. */
  get isEmpty(): boolean {
    return this.sieve === 0;
  }

  /** Writes an item's signals from `at` on. */
  signals(item: number, out: Float32Array, at: number): void {
    const { counted, confidences, starts, ends } = this;
    this.match(this.titles.wordsOf(item));
    for (let signal = 0; signal < TITLE_SIGNALS.length; signal++) out[at + signal] = 0;
    out[at + EVERY] = Math.sign(counted.length);
    for (let index = 0; index < counted.length; index++) {
      const keyword = counted[index];
      const confidence = confidences[keyword];
      out[at + IDF] += confidence * this.query.shares[keyword];
      out[at + COUNT] += confidence / counted.length;
      out[at + LAST] = confidence;
      if (confidence < SURE) out[at + EVERY] = 0;
      if (confidence === 1) out[at + AS_TYPED] += 1 / counted.length;
      // Two keywords that the title writes as one word are side by side too.
      const before = index > 0 ? ends[counted[index - 1]] : 0;
      if ((before | (before << 1)) & starts[keyword]) out[at + SIDE_BY_SIDE] += 1 / (counted.length - 1);
    }
    out[at + PHRASE] = Number(out[at + AS_TYPED] > 0.999 && (counted.length === 1 || out[at + SIDE_BY_SIDE] > 0.999));
  }

  private match(title: Int32Array): void {
    const { confidences, starts, ends } = this;
    for (const keyword of this.counted) confidences[keyword] = starts[keyword] = ends[keyword] = 0;
    for (let at = 0; at < title.length; at++) {
      const found = this.sieve & (1 << title[at]) && this.variants.get(title[at]);
      if (!found) continue;
      for (const { keyword, variant } of found) {
        const { words, confidence } = variant;
        if (words.length > 1 && words.some(({ number }, offset) => title[at + offset] !== number)) continue;
        confidences[keyword] = Math.max(confidences[keyword], confidence);
        starts[keyword] |= 1 << at;
        ends[keyword] |= 1 << (at + words.length - 1);
      }
    }
  }
}
