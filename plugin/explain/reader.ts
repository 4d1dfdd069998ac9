// Cuts reviews into the passages that may stand beside a recommendation. A reindex does so for the stored reviews, and
// a server, with the same code, for live ones.

import type { Generation } from "../generation/generation.js";
import type { Scale } from "../stores/contract/manifest.js";
import { type Feature, featuresOf, polarityOf, sigmoid } from "./polarity.js";
import {
  blemishesOf,
  describes,
  followsOn,
  isPresentable,
  LONGEST_QUOTE,
  type Sentence,
  standsAlone,
} from "./presentable.js";
import { joined, quotedText, type Span, sentencesOf, shownReview, type TextSpan, type Written } from "./sentences.js";
import { EXPLAIN_MODEL, type ExplainModel, type PassageModel } from "./tables.js";
import { PassageVocabulary } from "./vocabulary.js";

const FEWEST_WORDS = 6;
/** Words that are neither stop words nor mere praise. */
const FEWEST_CONTENT_WORDS = 2;
const MOST_BLEMISHES = 1;
/** A blemish leaves so much of a passage's score. */
const BLEMISHED = 0.95;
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

/** What decides whether one sentence, or two in a row, make a passage. */
interface Part extends Span {
  terms: number[];
  words: number;
  contentWords: number;
  praises: boolean;
  /** Whether it tells of the product, without praise. */
  describes: boolean;
  standsAlone: boolean;
  blemishes: number;
}

function together(first: Part, second: Part): Part {
  return {
    start: first.start,
    end: second.end,
    terms: first.terms.concat(second.terms.filter((term) => !first.terms.includes(term))),
    words: first.words + second.words,
    contentWords: first.contentWords + second.contentWords,
    praises: first.praises || second.praises,
    describes: first.describes && second.describes,
    standsAlone: first.standsAlone,
    blemishes: first.blemishes + second.blemishes,
  };
}

/** How far up the scale a rating is, from 0 to 1. NaN for none, or on a scale of one value. */
export function heightOn(scale: Scale | undefined, rating?: number | null): number {
  return scale ? ((rating ?? Number.NaN) - scale.min) / (scale.max - scale.min) : Number.NaN;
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

  /** Mild praise, such as "longer", is about something else as often as not where the buyer tells of themselves. */
  private praises(sentence: Sentence): boolean {
    const { features } = sentence;
    if (features.some(({ valence }) => valence > 0)) return true;
    if (features.some(({ word }) => word.isMildPraise) && describes(sentence)) return true;
    return this.model.language !== "en" && this.polarityOf(features) > PRAISE_POLARITY;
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

  /** Each sentence or two of a pleased review that reads well alone, says something, and holds no complaint. */
  passagesOf(review: QuotableText): Passage[] {
    if (review.unquoted || this.satisfactionOf(review) < PLEASED) return [];
    const shown = shownReview(review);
    const isPlain = shown.title === review.title && shown.text === review.text;
    const whole = joined(shown);
    const titleEnd = shown.text ? shown.title.length : -1;
    const parts = this.sentencesOf(whole)
      .filter((sentence) => !this.mayComplain(sentence) && isPresentable(sentence))
      .map((sentence) => this.partOf(sentence, sentence.start < titleEnd));
    const passages: Passage[] = [];
    const offer = (part: Part): void => {
      const { start, end, terms, praises } = part;
      if (part.words < FEWEST_WORDS || part.contentWords < FEWEST_CONTENT_WORDS || !(praises || part.describes)) return;
      if (part.blemishes > MOST_BLEMISHES) return;
      const scale = (part.blemishes > 0 ? BLEMISHED : 1) * this.space.scaleOf(terms);
      passages.push({ start, end, text: whole.slice(start, end), terms, scale, praises, isPlain });
    };
    for (let at = 0; at < parts.length; at++) {
      const part = parts[at];
      if (!part.standsAlone) continue;
      offer(part);
      const next = at + 1 < parts.length ? parts[at + 1] : undefined;
      if (next && next.end - part.start <= LONGEST_QUOTE && followsOn(whole, part, next)) offer(together(part, next));
    }
    return passages;
  }

  private partOf(sentence: Sentence, isInTitle: boolean): Part {
    const { start, end, words, features } = sentence;
    const terms: number[] = [];
    for (const { term } of words) if (term >= 0 && !terms.includes(term)) terms.push(term);
    const praises = this.praises(sentence);
    const hasTypo =
      this.model.terms.length >= SPELLING_TERMS && features.some(({ word }) => word.term < 0 && word.valence === 0);
    return {
      start,
      end,
      terms,
      words: words.length,
      contentWords: features.reduce((count, { valence }) => count + Number(valence === 0), 0),
      praises,
      // A title that praises nothing is most often just the product's name.
      describes: !praises && !isInTitle && (this.model.language !== "en" || describes(sentence)),
      standsAlone: standsAlone(sentence),
      blemishes: blemishesOf(sentence, isInTitle) + Number(hasTypo),
    };
  }
}

/** For `generation.once`. */
export async function loadPassageReader(generation: Generation): Promise<PassageReader> {
  return new PassageReader(await generation.whole(EXPLAIN_MODEL), generation.manifest.scale);
}
