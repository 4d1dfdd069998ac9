// Cuts reviews into the passages that may stand beside a recommendation. A reindex does so for the stored reviews, and
// a server, with the same code, for live ones.

import type { Generation } from "../generation/generation.js";
import type { Scale } from "../stores/contract/manifest.js";
import { type Feature, featuresOf, polarityOf, sigmoid } from "./polarity.js";
import {
  describes,
  followsOn,
  isPresentable,
  LONGEST_QUOTE,
  polishOf,
  type Sentence,
  standsAlone,
} from "./presentable.js";
import { joined, quotedText, sentencesOf, shownReview, type TextSpan, type Written } from "./sentences.js";
import { EXPLAIN_MODEL, type ExplainModel, type PassageModel } from "./tables.js";
import { PassageVocabulary } from "./vocabulary.js";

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

/** `rating` is absent or NaN for a review without one. */
export interface QuotableText extends Written {
  rating?: number;
  unquoted?: boolean;
}

/** A span of its review's `quotedText`. */
export interface Passage extends TextSpan {
  /** Distinct. */
  terms: number[];
  /** Its vector has each term at idf × this: a unit vector, or a shorter one if the passage reads less well. */
  scale: number;
  praises: boolean;
  /** Whether its review is shown as it was written, with nothing to decode or mask. */
  isPlain: boolean;
}

/** How far up the scale a rating is, from 0 to 1. NaN for none, or on a scale of one value. */
export function heightOn(scale: Scale | undefined, rating = Number.NaN): number {
  return scale ? (rating - scale.min) / (scale.max - scale.min) : Number.NaN;
}

export class PassageReader<Model extends PassageModel = ExplainModel> extends PassageVocabulary<Model> {
  constructor(
    model: Model,
    private readonly scale?: Scale,
  ) {
    super(model);
  }

  sentencesOf(whole: string): Sentence[] {
    return sentencesOf(whole).map(({ start, end, text }) => {
      const words = this.wordsOf(text);
      return { start, end, text, words, features: featuresOf(words) };
    });
  }

  /** Of a whole text, in which no negation reaches past its sentence. */
  featuresIn(whole: string): Feature[] {
    const features: Feature[] = [];
    for (const { text } of sentencesOf(whole)) for (const each of featuresOf(this.wordsOf(text))) features.push(each);
    return features;
  }

  polarityOf(features: readonly Feature[]): number {
    return polarityOf(features, this.model.polarity);
  }

  heightOf(rating?: number): number {
    return heightOn(this.scale, rating);
  }

  /** From 0 to 1: by the review's rating, or else by its text. */
  satisfactionOf(review: QuotableText): number {
    const height = this.heightOf(review.rating);
    return Number.isFinite(height) ? height : sigmoid(this.polarityOf(this.featuresIn(quotedText(review))));
  }

  private praises(features: readonly Feature[]): boolean {
    if (features.some(({ word, valence }) => valence > 0 || word.isMildPraise)) return true;
    return this.model.language !== "en" && this.polarityOf(features) > PRAISE_POLARITY;
  }

  mayComplain({ words, features }: Sentence): boolean {
    return (
      features.some(({ valence }) => valence < 0) ||
      words.some((word) => word.isReservation) ||
      this.polarityOf(features) < LEAST_POLARITY
    );
  }

  /** Every run of a few sentences of a pleased review that reads well alone, says something, and holds no complaint. */
  passagesOf(review: QuotableText): Passage[] {
    if (review.unquoted || this.satisfactionOf(review) < PLEASED) return [];
    const shown = shownReview(review);
    const isPlain = shown.title === review.title && shown.text === review.text;
    const whole = joined(shown);
    const sentences = this.sentencesOf(whole).filter((each) => !this.mayComplain(each) && isPresentable(each));
    const titleEnd = shown.text ? shown.title.length : -1;
    const passages: Passage[] = [];
    for (let first = 0; first < sentences.length; first++) {
      if (!standsAlone(sentences[first])) continue;
      const { start } = sentences[first];
      // What praises nothing must tell of the product. In a title, that is most often just the product's name.
      let mayBeNeutral = start > titleEnd;
      const terms: number[] = [];
      let words = 0;
      let contentWords = 0;
      let praises = false;
      for (let last = first; last < Math.min(first + MOST_SENTENCES, sentences.length); last++) {
        const { end, features } = sentences[last];
        if (end - start > LONGEST_QUOTE || (last > first && !followsOn(whole, sentences[last - 1], sentences[last])))
          break;
        words += sentences[last].words.length;
        praises ||= this.praises(features);
        mayBeNeutral &&= praises || this.model.language !== "en" || describes(sentences[last]);
        for (const { valence } of features) if (valence === 0) contentWords++;
        for (const { term } of sentences[last].words) if (term >= 0 && !terms.includes(term)) terms.push(term);
        if (words < FEWEST_WORDS || contentWords < FEWEST_CONTENT_WORDS || !(praises || mayBeNeutral)) continue;
        const text = whole.slice(start, end);
        const scale = polishOf(text) * this.space.scaleOf(terms);
        passages.push({ start, end, text, terms: terms.slice(), scale, praises, isPlain });
      }
    }
    return passages;
  }
}

/** For `generation.once`. */
export async function loadPassageReader(generation: Generation): Promise<PassageReader> {
  return new PassageReader(await generation.whole(EXPLAIN_MODEL), generation.manifest.scale);
}
