// Finds what a review praises or criticises: short phrases that pair an opinion word with an aspect of the product,
// such as "great sound", "easy to use" or "battery is weak". Phrases on one aspect, and of one sign, are one opinion.

import { type Feature, featuresOf } from "./polarity.js";
import { isPresentable, type Sentence } from "./presentable.js";
import { PLEASED, type QuotableText, type SentenceReader } from "./sentence-reader.js";
import { quotedText } from "./sentences.js";
import type { PassageModel } from "./tables.js";
import type { Word } from "./vocabulary.js";
import {
  COPULAS,
  DETERMINERS,
  FAILURES,
  INTENSIFIERS,
  LINK_WORDS,
  NOT_ASPECTS,
  NOT_OPINIONS,
  NOUNS_IN_LY,
  OPINION_VERBS,
  SENSE_VERBS,
} from "./word-lists.js";

/** Outside English, a word whose learned weight is this far from zero is an opinion word. */
const OPINION_WEIGHT = 1;
/** A review that is more pleased than this has only praise to offer. */
const CRITICAL = 0.8;
/** In a review that is no more pleased than this, any negation is a complaint: "doesn't fit". */
const DISPLEASED = 0.5;
const LONGEST_PHRASE = 5;
const CLAUSE_BREAK = /[,;:()!."“”/&+]|\s-|-\s|--/;

export interface Opinion {
  /** Of the aspect and the sign. */
  key: number;
  /** The term of the aspect. */
  term: number;
  praised: boolean;
  phrase: string;
  sentence: Sentence;
}

/** Words `start` to `end`, inclusive, of a clause. */
interface Phrase {
  start: number;
  end: number;
  aspect: Word;
  sign: number;
}

/** Finds the phrases of one clause. Each method looks for one pattern around the feature at an index. */
class Clause {
  private readonly features: Feature[];

  constructor(
    readonly words: Word[],
    private readonly model: PassageModel,
  ) {
    this.features = featuresOf(words);
  }

  phrases(isDispleased: boolean): Phrase[] {
    const phrases: Phrase[] = [];
    for (let at = 0; at < this.features.length; at++) {
      const phrase = this.bareComplaint(at, isDispleased) ?? this.opinionFirst(at) ?? this.aspectFirst(at);
      if (phrase && phrase.end - phrase.start < LONGEST_PHRASE) phrases.push(phrase);
    }
    return phrases;
  }

  /** "Too short", "doesn't fit", "not sturdy". */
  private bareComplaint(at: number, isDispleased: boolean): Phrase | undefined {
    const { word, index, negated } = this.features[at];
    const before = index > 0 ? this.words[index - 1] : undefined;
    const fails = FAILURES.has(word.text) || this.model.language !== "en";
    const complains = before?.text === "too" ? !negated : isDispleased && before?.isNegation && fails;
    if (!complains || word.term < 0 || word.valence < 0 || word.text.endsWith("ing") || NOT_ASPECTS.has(word.text))
      return undefined;
    return { start: index - 1, end: index, aspect: word, sign: -1 };
  }

  /** "Great sound", "nice gift box", "not easy to use". */
  private opinionFirst(at: number): Phrase | undefined {
    const opinion = this.features[at];
    const { text, valence } = opinion.word;
    const sign = this.signAt(at);
    // "Fine tune" is no praise, an adverb qualifies no aspect, and "can't go wrong" has none.
    if (sign === 0 || text === "fine" || text.endsWith("ly") || (opinion.negated && valence < 0)) return undefined;
    if (!this.isAspect(at + 1)) return undefined;
    const links = this.between(at).map((word) => word.text);
    const fits = (link: string): boolean =>
      OPINION_VERBS.has(text) ? link === "the" : text !== "well" && LINK_WORDS.has(link);
    if (!links.every(fits)) return undefined;
    // Of several nouns in a row, the last is the aspect. What follows "well" or "to" is a verb.
    const isNoun = text !== "well" && !links.includes("to");
    let last = at + 1;
    while (isNoun && this.isAspect(last + 1) && this.between(last).length === 0 && !this.isVerb(last + 1)) last++;
    const start = opinion.negated ? this.negationBefore(opinion.index) : opinion.index;
    return { start, end: this.features[last].index, aspect: this.features[last].word, sign };
  }

  /** "Works well", "battery is very weak". */
  private aspectFirst(at: number): Phrase | undefined {
    const sign = this.signAt(at);
    if (sign === 0 || !this.isAspect(at - 1) || this.features[at - 1].negated) return undefined;
    const { word: aspect, index } = this.features[at - 1];
    // "The space bar" is one aspect.
    const isCompound =
      index > 1 && DETERMINERS.has(this.words[index - 2].text) && this.features[at - 2]?.index === index - 1;
    const start = isCompound && this.isAspect(at - 2) ? index - 1 : index;
    const links = this.between(at - 1).filter(({ text, isNegation }) => !isNegation && !INTENSIFIERS.has(text));
    // "Is well made" is found from its other end.
    if (links.length > 0 && this.features[at].word.text === "well") return undefined;
    const isLinked =
      this.model.language === "en"
        ? links.every(({ text }) => COPULAS.has(text)) && (links.length > 0 || SENSE_VERBS.has(aspect.text))
        : links.length < 2;
    return isLinked ? { start, end: this.features[at].index, aspect, sign } : undefined;
  }

  /** 1 for praise, −1 for a complaint, and 0 for a word that is no opinion. */
  private signAt(at: number): number {
    const feature = this.features[at];
    if (feature.word.valence !== 0) return NOT_OPINIONS.has(feature.word.text) ? 0 : Math.sign(feature.valence);
    if (this.model.language === "en" || feature.word.term < 0) return 0;
    const weight = this.model.polarity[feature.slot];
    return Math.abs(weight) >= OPINION_WEIGHT ? Math.sign(weight) : 0;
  }

  private isAspect(at: number): boolean {
    const word = this.features[at]?.word;
    if (!word || word.term < 0 || word.valence !== 0 || this.signAt(at) !== 0) return false;
    return !NOT_ASPECTS.has(word.text) && (!word.text.endsWith("ly") || NOUNS_IN_LY.has(word.text));
  }

  /** As far as its neighbours tell: "keeps the", "works". */
  private isVerb(at: number): boolean {
    const { word, index } = this.features[at];
    return SENSE_VERBS.has(word.text) || DETERMINERS.has(this.words[index + 1]?.text);
  }

  /** The words between a feature and the next. */
  private between(at: number): Word[] {
    return this.words.slice(this.features[at].index + 1, this.features[at + 1].index);
  }

  private negationBefore(index: number): number {
    return this.words.slice(0, index).findLastIndex(({ isNegation }) => isNegation);
  }
}

/** Whether a phrase could be found in a sentence. In English, most sentences lack the words for one. */
function mayHoldOpinion({ words, features }: Sentence, language: string): boolean {
  if (words.some((word) => word.isHypothetical)) return false;
  return language !== "en" || features.some(({ valence }) => valence !== 0);
}

export function opinionsOf(reader: SentenceReader<PassageModel>, review: QuotableText): Opinion[] {
  if (review.unquoted) return [];
  const { model } = reader;
  const satisfaction = reader.satisfactionOf(review);
  const opinions: Opinion[] = [];
  for (const sentence of reader.sentencesOf(quotedText(review))) {
    if (!mayHoldOpinion(sentence, model.language)) continue;
    const mayPraise = satisfaction >= PLEASED && !reader.mayComplain(sentence);
    if ((!mayPraise && satisfaction > CRITICAL) || !isPresentable(sentence)) continue;
    for (const text of sentence.text.split(CLAUSE_BREAK)) {
      const clause = new Clause(reader.wordsOf(text), model);
      for (const { start, end, aspect, sign } of clause.phrases(satisfaction <= DISPLEASED)) {
        if (sign > 0 ? !mayPraise : satisfaction > CRITICAL) continue;
        // Half of a word such as "pop-up" is no aspect.
        if (text.toLowerCase().includes(`${aspect.text}-`)) continue;
        const phrase = clause.words.slice(start, end + 1).map((word) => word.text);
        const key = model.stems[aspect.term] ^ sign;
        opinions.push({ key, term: aspect.term, praised: sign > 0, phrase: phrase.join(" "), sentence });
      }
    }
  }
  return opinions;
}
