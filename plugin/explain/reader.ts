// Cuts reviews into the passages that may stand beside a recommendation. A reindex does so for the stored reviews, and
// a server, with the same code, for live ones.

import { LRUCache } from "lru-cache";
import type { Generation } from "../generation/generation.js";
import type { Scale } from "../stores/contract/manifest.js";
import { tokenize } from "../text/tokens.js";
import { type Feature, featuresOf, type PolarityWord, polarityOf, sigmoid } from "./polarity.js";
import { followsOn, isPresentable, LONGEST_QUOTE, type Sentence, standsAlone } from "./presentable.js";
import { excerptsOf, quotedText, type Span, sentencesOf, shownReview, type Written } from "./sentences.js";
import { EXPLAIN_MODEL, type ExplainModel, type PassageModel } from "./tables.js";
import { TermSpace } from "./term-vectors.js";
import { PassageVocabulary } from "./vocabulary.js";
import { MILD_PRAISE, RESERVATIONS } from "./word-lists.js";

const MOST_SENTENCES = 2;
const FEWEST_WORDS = 6;
/** Words that are neither stop words nor mere praise. */
const FEWEST_CONTENT_WORDS = 2;
/** Four stars of five are at 0.75. */
export const PLEASED = 0.7;
/** In log odds: a sentence that reads worse is taken for a complaint. */
const LEAST_POLARITY = -0.3;
/** Outside English, one that reads better praises. */
const PRAISE_POLARITY = 0.7;
/** Of the texts that search has quoted from, which take about ten bytes each. */
const CACHED_CHARACTERS = 4e6;

/** `rating` is absent or NaN for a review without one. */
export interface QuotableText extends Written {
  rating?: number;
  unquoted?: boolean;
}

export interface Passage extends Span {
  /** Distinct. */
  terms: number[];
  praises: boolean;
}

export interface Excerpt {
  text: string;
  weight: number;
}

function addTerms(words: readonly PolarityWord[], terms: number[]): void {
  for (const { term } of words) if (term >= 0 && !terms.includes(term)) terms.push(term);
}

/** Texts to choose among, each with its distinct words. */
type Choices = { text: string; words: string[] }[];

function choicesOf(texts: readonly string[]): Choices {
  return texts.map((text) => ({ text, words: [...new Set(tokenize(text))] }));
}

/** The heaviest of the texts, and of those the first. */
function heaviest(choices: Choices, weightOf: (word: string) => number): Excerpt | undefined {
  let best: Excerpt | undefined;
  for (const { text, words } of choices) {
    const weight = words.reduce((sum, word) => sum + weightOf(word), 0);
    if (!best || weight > best.weight) best = { text, weight };
  }
  return best;
}

export class PassageReader<Model extends PassageModel = ExplainModel> extends PassageVocabulary<Model> {
  readonly space: TermSpace;
  private readonly cached = new LRUCache<QuotableText | string, Choices>({ maxSize: CACHED_CHARACTERS });

  constructor(
    model: Model,
    private readonly scale?: Scale,
  ) {
    super(model);
    this.space = new TermSpace(model.idf);
  }

  sentencesOf(whole: string): Sentence[] {
    return sentencesOf(whole).map(({ start, end }) => {
      const text = whole.slice(start, end);
      const words = this.wordsOf(text);
      return { start, end, text, words, features: featuresOf(words) };
    });
  }

  polarityOf(features: readonly Feature[]): number {
    return polarityOf(features, this.model.polarity);
  }

  /** How far up the scale a rating is, from 0 to 1. NaN for none, or on a scale of one value. */
  heightOf(rating?: number): number {
    const { min = 0, max = 0 } = this.scale ?? {};
    return ((rating ?? Number.NaN) - min) / (max - min);
  }

  /** From 0 to 1: by the review's rating, or else by its text. */
  satisfactionOf(review: QuotableText): number {
    const height = this.heightOf(review.rating);
    return Number.isFinite(height) ? height : sigmoid(this.polarityOf(featuresOf(this.wordsOf(quotedText(review)))));
  }

  private praises(features: readonly Feature[]): boolean {
    if (features.some(({ word, valence }) => valence > 0 || MILD_PRAISE.has(word.text))) return true;
    return this.model.language !== "en" && this.polarityOf(features) > PRAISE_POLARITY;
  }

  mayComplain({ words, features }: Sentence): boolean {
    return (
      features.some(({ valence }) => valence < 0) ||
      words.some(({ text }) => RESERVATIONS.has(text)) ||
      this.polarityOf(features) < LEAST_POLARITY
    );
  }

  /** Every run of a few sentences of a pleased review that reads well alone, says something, and holds no complaint. */
  passagesOf(review: QuotableText): Passage[] {
    if (review.unquoted || this.satisfactionOf(review) < PLEASED) return [];
    const whole = quotedText(review);
    const sentences = this.sentencesOf(whole);
    const fit = sentences.map((sentence) => isPresentable(sentence) && !this.mayComplain(sentence));
    const titleEnd = shownReview(review).text ? shownReview(review).title.length : -1;
    const passages: Passage[] = [];
    for (const [first, { start }] of sentences.entries()) {
      if (!standsAlone(sentences[first])) continue;
      const terms: number[] = [];
      const features: Feature[] = [];
      for (let last = first, words = 0; last < first + MOST_SENTENCES && fit[last]; last++) {
        const sentence = sentences[last];
        if (sentence.end - start > LONGEST_QUOTE || (last > first && !followsOn(whole, sentences[last - 1], sentence)))
          break;
        words += sentence.words.length;
        features.push(...sentence.features);
        addTerms(sentence.words, terms);
        if (words < FEWEST_WORDS || features.filter(({ valence }) => valence === 0).length < FEWEST_CONTENT_WORDS)
          continue;
        const praises = this.praises(features);
        // A title that praises nothing is most often the product's name.
        if (praises || start > titleEnd) passages.push({ start, end: sentence.end, terms: terms.slice(), praises });
      }
    }
    return passages;
  }

  /** The shortest of a review's passages whose words weigh most. Undefined if none has any weight. */
  bestPassage(review: QuotableText, weightOf: (word: string) => number): Excerpt | undefined {
    const choices = this.choices(review, () =>
      this.passagesOf(review)
        .map(({ start, end }) => quotedText(review).slice(start, end))
        .sort((a, b) => a.length - b.length),
    );
    const best = heaviest(choices, weightOf);
    return best && best.weight > 0 ? best : undefined;
  }

  /** The excerpt of a description whose words weigh most, or else its first. */
  bestExcerpt(description: string, weightOf: (word: string) => number): Excerpt | undefined {
    return heaviest(
      this.choices(description, () => excerptsOf(description, LONGEST_QUOTE)),
      weightOf,
    );
  }

  private choices(source: QuotableText | string, cut: () => string[]): Choices {
    let choices = this.cached.get(source);
    if (!choices) {
      choices = choicesOf(cut());
      const { length } = typeof source === "string" ? source : source.text;
      this.cached.set(source, choices, { size: choices.reduce((sum, { text }) => sum + text.length, 100 + length) });
    }
    return choices;
  }
}

/** For `generation.once`. */
export async function loadPassageReader(generation: Generation): Promise<PassageReader> {
  return new PassageReader(await generation.whole(EXPLAIN_MODEL), generation.manifest.scale);
}
