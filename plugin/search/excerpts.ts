// Finds the part of a description or a review that has most of a query. Cutting a text costs far more than a search,
// so the parts of the latest texts are kept.

import { LRUCache } from "lru-cache";
import { LONGEST_QUOTE } from "../explain/presentable.js";
import { loadPassageReader, type PassageReader } from "../explain/reader.js";
import type { QuotableText } from "../explain/sentence-reader.js";
import { excerptsOf } from "../explain/sentences.js";
import type { Generation } from "../generation/generation.js";
import { termsOf } from "../text/terms.js";

/** Each takes about ten bytes. */
const CACHED_CHARACTERS = 4e6;

export interface WeightedTerm {
  key: string;
  weight: number;
}

export interface Excerpt {
  text: string;
  weight: number;
}

/** Texts to choose among, each with its terms. */
type Choices = { text: string; terms: Set<string> }[];

/** The heaviest of the texts, and of those the first. */
function heaviest(choices: Choices, wanted: readonly WeightedTerm[]): Excerpt | undefined {
  let best: Excerpt | undefined;
  for (const { text, terms } of choices) {
    let weight = 0;
    for (const term of wanted) if (terms.has(term.key)) weight += term.weight;
    if (!best || weight > best.weight) best = { text, weight };
  }
  return best;
}

class Excerpts {
  private readonly cached = new LRUCache<QuotableText | string, Choices>({ maxSize: CACHED_CHARACTERS });

  constructor(
    readonly reader: PassageReader,
    private readonly language: string,
  ) {}

  /** The shortest of a review's passages whose terms weigh most. Undefined if none has any weight. */
  ofReview(review: QuotableText, wanted: readonly WeightedTerm[]): Excerpt | undefined {
    const best = heaviest(this.cached.get(review) ?? this.keep(review, this.passagesOf(review)), wanted);
    return best && best.weight > 0 ? best : undefined;
  }

  /** The excerpt of a description whose terms weigh most, or else its first. */
  ofDescription(text: string, wanted: readonly WeightedTerm[]): Excerpt | undefined {
    return heaviest(this.cached.get(text) ?? this.keep(text, excerptsOf(text, LONGEST_QUOTE)), wanted);
  }

  private passagesOf(review: QuotableText): string[] {
    return this.reader
      .passagesOf(review)
      .map(({ text }) => text)
      .sort((a, b) => a.length - b.length);
  }

  private keep(source: QuotableText | string, texts: string[]): Choices {
    const choices = texts.map((text) => ({ text, terms: new Set(termsOf(text, this.language)) }));
    const { length } = typeof source === "string" ? source : source.text;
    this.cached.set(source, choices, { size: texts.reduce((sum, text) => sum + text.length, 100 + length) });
    return choices;
  }
}

/** For `generation.once`. */
export async function loadExcerpts(generation: Generation): Promise<Excerpts> {
  return new Excerpts(await generation.once(loadPassageReader), generation.manifest.language ?? "en");
}
