// Finds where a query's keywords stand in a text that is shown, under any of their variants.

import { termOf } from "../text/terms.js";
import { wordSpans } from "../text/tokens.js";
import type { Keyword } from "./words/variants.js";

export type Offsets = [start: number, end: number][];

export class Highlighter {
  /** The ways to write each keyword as a run of terms, by their first term. */
  private readonly phrases = new Map<string, { keyword: Keyword; terms: string[] }[]>();

  constructor(
    keywords: readonly Keyword[],
    private readonly language: string,
  ) {
    for (const keyword of keywords) {
      const ways = keyword.variants.map(({ words }) => words.map(({ term }) => term));
      for (const terms of [[keyword.term], ...ways]) {
        const known = this.phrases.get(terms[0]) ?? [];
        if (!known.some((each) => each.keyword === keyword && each.terms.length === 1)) known.push({ keyword, terms });
        this.phrases.set(terms[0], known);
      }
    }
  }

  /** The keywords that a word of a text stands for by itself. */
  keywordsOf(word: string): Keyword[] {
    return (this.phrases.get(termOf(word, this.language)) ?? []).flatMap(({ keyword, terms }) =>
      terms.length === 1 ? keyword : [],
    );
  }

  find(text: string): Map<Keyword, Offsets> {
    const found = new Map<Keyword, Offsets>();
    const spans = wordSpans(text);
    const keys = spans.map(({ word }) => termOf(word, this.language));
    for (let at = 0; at < keys.length; at++) {
      for (const { keyword, terms } of this.phrases.get(keys[at]) ?? []) {
        if (terms.some((term, next) => keys[at + next] !== term)) continue;
        const offsets = found.get(keyword) ?? [];
        offsets.push([spans[at].start, spans[at + terms.length - 1].end]);
        found.set(keyword, offsets);
      }
    }
    // Two variants can cover the same words, as "t shirt" and "shirt" do.
    for (const [keyword, offsets] of found) found.set(keyword, mergeOffsets([offsets]));
    return found;
  }
}

/** Ascending, and with those that overlap made one. */
export function mergeOffsets(lists: Iterable<Offsets>): Offsets {
  const merged: Offsets = [];
  for (const [start, end] of [...lists].flat().sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}
