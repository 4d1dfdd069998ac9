// Finds where a query's keywords stand in a text that is shown, under any of their variants.

import { analyserOf } from "../text/terms.js";
import { wordSpans } from "../text/tokens.js";
import type { Keyword, Variant } from "./words/variants.js";

export type Offsets = [start: number, end: number][];

/** One way to write a keyword. `variant` is absent for the word as typed. */
interface Phrase {
  keyword: Keyword;
  terms: string[];
  variant?: Variant;
}

export interface Highlight extends Omit<Phrase, "terms"> {
  start: number;
  end: number;
}

export class Highlighter {
  /** By their first term. */
  private readonly phrases = new Map<string, Phrase[]>();
  private readonly termOf: (word: string) => string;

  constructor(keywords: readonly Keyword[], language: string) {
    this.termOf = analyserOf(language);
    for (const keyword of keywords) {
      this.add({ keyword, terms: [keyword.term], variant: undefined });
      for (const variant of keyword.variants)
        this.add({ keyword, terms: variant.words.map(({ term }) => term), variant });
    }
  }

  /** In the order of their starts. */
  find(text: string): Highlight[] {
    const { phrases, termOf } = this;
    const found: Highlight[] = [];
    const spans = wordSpans(text);
    for (let at = 0; at < spans.length; at++) {
      const starting = phrases.get(termOf(spans[at].word));
      if (!starting) continue;
      for (const { keyword, terms, variant } of starting) {
        const last = at + terms.length - 1;
        if (last < spans.length && terms.every((term, next) => next === 0 || termOf(spans[at + next].word) === term))
          found.push({ keyword, variant, start: spans[at].start, end: spans[last].end });
      }
    }
    return found;
  }

  private add(phrase: Phrase): void {
    const known = this.phrases.get(phrase.terms[0]);
    if (!known) this.phrases.set(phrase.terms[0], [phrase]);
    else if (!known.some(({ keyword, terms }) => keyword === phrase.keyword && terms.length === 1)) known.push(phrase);
  }
}

/** Highlights that overlap are made one, as those of "t shirt" and "shirt" are. */
export function offsetsOf(highlights: readonly Highlight[]): Offsets {
  const merged: Offsets = [];
  for (const { start, end } of highlights) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}
