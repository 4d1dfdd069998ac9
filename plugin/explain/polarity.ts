import { scaleFor } from "../ratings/sentiment.js";

// Whether a text praises or complains: a logistic model over its words, each with a second weight for when it is
// negated. The word lists give the weights a start, and the shop's ratings correct them.

/** A word as the explanation model knows it. */
export interface PolarityWord {
  text: string;
  /** The number of its term, or −1. */
  term: number;
  /** 1 for a listed word of praise, −1 for one of complaint, else 0. */
  valence: number;
  isStop: boolean;
  isNegation: boolean;
}

/** A negation reaches this many words, or up to the first listed one. */
const NEGATION_SCOPE = 3;
/** In log odds. */
const LISTED_WEIGHT = 3;

/** A word that is no stop word, in its context. */
export interface Feature {
  word: PolarityWord;
  /** Of the word in its text. */
  index: number;
  negated: boolean;
  /** From −1 to 1, by the word lists alone. */
  valence: number;
}

function valenceOf({ text, valence }: PolarityWord, negated: boolean, before?: string): number {
  if (text === "well" && before === "as") return 0;
  // "Not good" is a complaint, "no problems" is mild praise, and "doesn't fit" is more often a complaint than not.
  if (negated) return valence > 0 ? -1 : valence < 0 ? 0.4 : -0.25;
  return before === "too" ? -0.5 : valence;
}

export function featuresOf(words: readonly PolarityWord[]): Feature[] {
  const features: Feature[] = [];
  for (let index = 0, scopeEnd = -1; index < words.length; index++) {
    const word = words[index];
    if (word.isNegation) scopeEnd = index + NEGATION_SCOPE;
    if (word.isNegation || word.isStop) continue;
    const negated = index <= scopeEnd;
    features.push({ word, index, negated, valence: valenceOf(word, negated, words[index - 1]?.text) });
    if (word.valence !== 0) scopeEnd = -1;
  }
  return features;
}

/** The index of a feature's learned weight. Negative for an unknown word. */
export function polaritySlot({ word, negated }: Feature): number {
  return 2 * word.term + Number(negated);
}

/** The log odds that a text is pleased, where pleased and displeased texts are equally common. Zero if nothing is known. */
export function polarityOf(features: readonly Feature[], weights: Float32Array): number {
  let sum = 0;
  for (const feature of features) {
    sum += LISTED_WEIGHT * feature.valence + (feature.word.term < 0 ? 0 : weights[polaritySlot(feature)]);
  }
  return sum * scaleFor(features.length);
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
