// Judges reviews and their sentences: how pleased they are, whether they praise or may complain, and how well they read.

import type { Scale } from "../stores/contract/manifest.js";
import { type Feature, featuresOf, polarityOf, sigmoid } from "./polarity.js";
import { blemishesOf, describes, type Sentence } from "./presentable.js";
import { quotedText, sentencesOf, type Written } from "./sentences.js";
import type { PassageModel } from "./tables.js";
import { PassageVocabulary } from "./vocabulary.js";

/** In a shop with so many terms, a word that only one person has written is most often a typo, and so a blemish. */
const SPELLING_TERMS = 1_000;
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

/** How far up the scale a rating is, from 0 to 1. NaN for none, or on a scale of one value. */
export function heightOn(scale: Scale | undefined, rating?: number | null): number {
  return scale ? ((rating ?? Number.NaN) - scale.min) / (scale.max - scale.min) : Number.NaN;
}

export class SentenceReader<Model extends PassageModel> extends PassageVocabulary<Model> {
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

  /** Mild praise, such as "longer", is about something else as often as not where the buyer tells of themselves. */
  praises(sentence: Sentence): boolean {
    const { features } = sentence;
    if (features.some(({ valence }) => valence > 0)) return true;
    if (features.some(({ word }) => word.isMildPraise) && describes(sentence)) return true;
    return this.model.language !== "en" && this.polarityOf(features) > PRAISE_POLARITY;
  }

  blemishesOf(sentence: Sentence, isInTitle: boolean): number {
    const isUnknown = ({ word }: Feature): boolean => word.term < 0 && word.valence === 0;
    const hasTypo = this.model.terms.length >= SPELLING_TERMS && sentence.features.some(isUnknown);
    return blemishesOf(sentence, isInTitle) + Number(hasTypo);
  }

  mayComplain({ words, features }: Sentence): boolean {
    return (
      features.some(({ valence }) => valence < 0) ||
      words.some((word) => word.isReservation) ||
      // Only a negated complaint, as in "no problems", is harmless. "The service, not so much" has no negated word at all.
      (words.some((word) => word.isNegation) && !features.some(({ negated }) => negated)) ||
      this.polarityOf(features) < LEAST_POLARITY
    );
  }
}
