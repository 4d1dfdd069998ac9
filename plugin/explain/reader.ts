// Cuts reviews into the passages that may stand beside a recommendation. A reindex does so for the stored reviews, and
// a server, with the same code, for live ones.

import type { Generation } from "../generation/generation.js";
import {
  describes,
  followsOn,
  isPresentable,
  LONGEST_QUOTE,
  MOST_BLEMISHES,
  type Sentence,
  standsAlone,
} from "./presentable.js";
import { PLEASED, type QuotableText, SentenceReader } from "./sentence-reader.js";
import { joined, type Span, shownReview, type TextSpan } from "./sentences.js";
import { EXPLAIN_MODEL, type ExplainModel, type PassageModel } from "./tables.js";

const FEWEST_WORDS = 6;
/** Words that are neither stop words nor mere praise. */
const FEWEST_CONTENT_WORDS = { praising: 2, neutral: 3 };
/** A blemish leaves so much of a passage's score. */
const BLEMISHED = 0.95;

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
  /** Whether it praises nothing and has an "if" or the like, which after praise is often a doubt. */
  doubts: boolean;
  blemishes: number;
}

function isQuotable(part: Part): boolean {
  const saysEnough = part.praises
    ? part.contentWords >= FEWEST_CONTENT_WORDS.praising
    : part.describes && part.contentWords >= FEWEST_CONTENT_WORDS.neutral;
  return saysEnough && part.words >= FEWEST_WORDS && part.blemishes <= MOST_BLEMISHES;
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
    doubts: second.doubts,
    blemishes: first.blemishes + second.blemishes,
  };
}

export class PassageReader<Model extends PassageModel = ExplainModel> extends SentenceReader<Model> {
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
      if (!isQuotable(part)) return;
      const scale = (part.blemishes > 0 ? BLEMISHED : 1) * this.space.scaleOf(terms);
      passages.push({ start, end, text: whole.slice(start, end), terms, scale, praises, isPlain });
    };
    for (let at = 0; at < parts.length; at++) {
      const part = parts[at];
      if (!part.standsAlone) continue;
      offer(part);
      const next = at + 1 < parts.length ? parts[at + 1] : undefined;
      if (next && !next.doubts && next.end - part.start <= LONGEST_QUOTE && followsOn(whole, part, next))
        offer(together(part, next));
    }
    return passages;
  }

  private partOf(sentence: Sentence, isInTitle: boolean): Part {
    const { start, end, words, features } = sentence;
    const terms: number[] = [];
    for (const { term } of words) if (term >= 0 && !terms.includes(term)) terms.push(term);
    const praises = this.praises(sentence);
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
      doubts: !praises && words.some((word) => word.isHypothetical),
      blemishes: this.blemishesOf(sentence, isInTitle),
    };
  }
}

/** For `generation.once`. */
export async function loadPassageReader(generation: Generation): Promise<PassageReader> {
  return new PassageReader(await generation.whole(EXPLAIN_MODEL), generation.manifest.scale);
}
