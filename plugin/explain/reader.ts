// Cuts reviews into the passages that may stand beside a recommendation. A reindex does so for the stored reviews, and
// a server, with the same code, for live ones.
import type { Generation } from "../generation/generation.js";
import { sortedIndexOf } from "../numeric/binary-search.js";
import { fingerprint } from "../rows/review.js";
import type { Scale } from "../stores/contract/manifest.js";
import { termOf } from "../text/terms.js";
import { tokenize } from "../text/tokens.js";
import { type Feature, featuresOf, polarityOf, sigmoid, type Word } from "./polarity.js";
import { quotedText, type Span, sentencesOf, shortened, shownText, type Written } from "./sentences.js";
import { EXPLAIN_MODEL, type ExplainModel, type TextModel } from "./tables.js";
import { TermSpace } from "./term-vectors.js";
import { COMPLAINT, CONTINUATIONS, NEGATIONS, PRAISE, RESERVATIONS, SERVICE, STOP_WORDS } from "./word-lists.js";

export const LONGEST_QUOTE = 280;
const MOST_SENTENCES = 3;
const FEWEST_WORDS = 6;
/** Words that are neither stop words nor mere praise. */
const FEWEST_CONTENT_WORDS = 2;
/** Four stars of five are at 0.75. */
export const PLEASED = 0.7;
/** In log odds: a sentence that reads worse is taken for a complaint. */
const LEAST_POLARITY = -0.3;
/** Only so many words of a review stand in its vector. */
export const REVIEW_WORDS = 200;
const REMEMBERED_WORDS = 100_000;

/** A question, a link, a masked contact, markup, a list item, or shouting. */
const UNFIT =
  /\?|https?:|www\.|\.com\b|\[(?:e-mail|phone)\]|[<>[\]{}*_|=]|^[^\p{L}"“'¡$]|(?:\p{Lu}{2,20}[ ,']{1,2}){4}/u;

/** `rating` is absent or NaN for a review without one. */
export interface ReviewText extends Written {
  rating?: number;
  unquoted?: boolean;
}

export interface Sentence extends Span {
  text: string;
  words: Word[];
  features: Feature[];
}

export interface Passage extends Span {
  /** Distinct. */
  terms: number[];
  polarity: number;
}

export interface Excerpt {
  text: string;
  weight: number;
}

function isBalanced(text: string): boolean {
  return text.split("(").length === text.split(")").length && text.split(/["“”]/).length % 2 === 1;
}

/** Whether a sentence is fit to show, and about the product. It may still be a complaint. */
export function isPresentable({ text, words }: Sentence): boolean {
  return (
    text.length <= LONGEST_QUOTE &&
    !words.some((word) => SERVICE.has(word.text)) &&
    !UNFIT.test(text) &&
    isBalanced(text)
  );
}

/** Whether a passage can start with this sentence. */
export function standsAlone({ words }: Sentence): boolean {
  return words.length > 0 && !CONTINUATIONS.has(words[0].text) && !RESERVATIONS.has(words[0].text);
}

export function distinctTerms(words: readonly Word[], terms: number[] = []): number[] {
  for (const { term } of words) if (term >= 0 && !terms.includes(term)) terms.push(term);
  return terms;
}

/** The heaviest of the texts, and of those the first. */
function heaviest(texts: readonly string[], weightOf: (word: string) => number): Excerpt | undefined {
  const weighed = texts.map((text) => ({
    text,
    weight: [...new Set(tokenize(text))].reduce((sum, word) => sum + weightOf(word), 0),
  }));
  return weighed.sort((a, b) => b.weight - a.weight)[0];
}

export class PassageReader<Model extends TextModel = ExplainModel> {
  readonly space: TermSpace;
  private readonly known = new Map<string, Word>();

  constructor(
    readonly model: Model,
    private readonly scale?: Scale,
  ) {
    this.space = new TermSpace(model.idf);
  }

  wordsOf(text: string): Word[] {
    return tokenize(text).map((word) => this.known.get(word) ?? this.learn(word));
  }

  /** The terms of a review's vector. */
  termsOf({ title, text }: Written): number[] {
    return distinctTerms(this.wordsOf(`${title}\n${text}`.slice(0, 20 * REVIEW_WORDS)).slice(0, REVIEW_WORDS));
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

  /** From 0 to 1: by the review's rating, or else by its text. */
  satisfactionOf(review: ReviewText): number {
    const { rating = Number.NaN } = review;
    const { min = 0, max = 0 } = this.scale ?? {};
    if (!Number.isNaN(rating) && max > min) return (rating - min) / (max - min);
    return sigmoid(this.polarityOf(featuresOf(this.wordsOf(quotedText(review)))));
  }

  mayComplain({ words, features }: Sentence): boolean {
    return (
      features.some(({ valence }) => valence < 0) ||
      words.some(({ text }) => RESERVATIONS.has(text)) ||
      this.polarityOf(features) < LEAST_POLARITY
    );
  }

  /** Every run of a few sentences of a pleased review that reads well alone, says something, and holds no complaint. */
  passagesOf(review: ReviewText): Passage[] {
    if (review.unquoted || this.satisfactionOf(review) < PLEASED) return [];
    const sentences = this.sentencesOf(quotedText(review));
    const fit = sentences.map((sentence) => isPresentable(sentence) && !this.mayComplain(sentence));
    const passages: Passage[] = [];
    for (const [first, { start }] of sentences.entries()) {
      if (!standsAlone(sentences[first])) continue;
      const terms: number[] = [];
      const features: Feature[] = [];
      for (let last = first, words = 0; last < first + MOST_SENTENCES && fit[last]; last++) {
        const sentence = sentences[last];
        if (sentence.end - start > LONGEST_QUOTE) break;
        words += sentence.words.length;
        features.push(...sentence.features);
        distinctTerms(sentence.words, terms);
        if (words < FEWEST_WORDS || features.filter(({ valence }) => valence === 0).length < FEWEST_CONTENT_WORDS)
          continue;
        passages.push({ start, end: sentence.end, terms: terms.slice(), polarity: this.polarityOf(features) });
      }
    }
    return passages;
  }

  /** The shortest of a review's passages whose words weigh most. Undefined if none has any weight. */
  bestPassage(review: ReviewText, weightOf: (word: string) => number): Excerpt | undefined {
    const texts = this.passagesOf(review).map(({ start, end }) => quotedText(review).slice(start, end));
    const best = heaviest(
      texts.sort((a, b) => a.length - b.length),
      weightOf,
    );
    return best && best.weight > 0 ? best : undefined;
  }

  /** The sentence of a description whose words weigh most, or else its first. A long one is cut short. */
  bestExcerpt(description: string, weightOf: (word: string) => number): Excerpt | undefined {
    const text = shownText(description);
    return heaviest(
      sentencesOf(text).map(({ start, end }) => shortened(text.slice(start, end), LONGEST_QUOTE)),
      weightOf,
    );
  }

  private learn(text: string): Word {
    if (this.known.size === REMEMBERED_WORDS) this.known.clear();
    const { terms, language } = this.model;
    const word = {
      text,
      term: isTerm(text) ? sortedIndexOf(terms, termKey(text, language)) : -1,
      valence: Number(PRAISE.has(text)) - Number(COMPLAINT.has(text)),
      isStop: STOP_WORDS.has(text) || RESERVATIONS.has(text) || !isTerm(text),
      isNegation: NEGATIONS.has(text),
    };
    this.known.set(text, word);
    return word;
  }
}

/** Numbers, and the shortest words of Latin script, say nothing about a product. */
export function isTerm(word: string): boolean {
  return !/^(?:\d+|\p{sc=Latin}{1,2})$/u.test(word);
}

export function termKey(word: string, language: string): number {
  return fingerprint(termOf(word, language));
}

/** For `generation.once`. */
export async function loadPassageReader(generation: Generation): Promise<PassageReader> {
  return new PassageReader(await generation.whole(EXPLAIN_MODEL), generation.manifest.scale);
}
