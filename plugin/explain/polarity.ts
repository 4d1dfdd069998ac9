// Whether a text praises or complains: a logistic model over its words, each with a second weight for when it is
// negated. The word lists give the weights a start, and the shop's ratings correct them.
import { scaleFor } from "../ratings/sentiment.js";
import type { Word } from "./vocabulary.js";

/** A negation reaches this many words, or up to the first listed one. */
const NEGATION_SCOPE = 3;
/** In log odds. */
const LISTED_WEIGHT = 3;

/** A word that is no stop word, in its context. */
export interface Feature {
  word: Word;
  /** Of the word in its text. */
  index: number;
  negated: boolean;
  /** The index of its learned weight. Negative for an unknown word. */
  slot: number;
  /** From −1 to 1, by the word lists alone. */
  valence: number;
}

function valenceOf({ text, valence }: Word, negated: boolean, before: string): number {
  if (text === "well" && before === "as") return 0;
  // "Not good" is a complaint, "no problems" is mild praise, and "doesn't fit" is more often a complaint than not.
  if (negated) return valence > 0 ? -1 : valence < 0 ? 0.4 : -0.25;
  return before === "too" ? -0.5 : valence;
}

export function featuresOf(words: readonly Word[]): Feature[] {
  const features: Feature[] = [];
  for (let index = 0, scopeEnd = -1; index < words.length; index++) {
    const word = words[index];
    if (word.isNegation) scopeEnd = index + NEGATION_SCOPE;
    if (word.isNegation || word.isStop) continue;
    const negated = index <= scopeEnd;
    const valence = valenceOf(word, negated, index > 0 ? words[index - 1].text : "");
    features.push({ word, index, negated, slot: 2 * word.term + Number(negated), valence });
    if (word.valence !== 0) scopeEnd = -1;
  }
  return features;
}

/** The log odds that a text is pleased, where pleased and displeased texts are equally common. Zero if nothing is known. */
export function polarityOf(features: readonly Feature[], weights: Float32Array): number {
  let sum = 0;
  for (const { valence, slot } of features) sum += LISTED_WEIGHT * valence + (slot < 0 ? 0 : weights[slot]);
  return sum * scaleFor(features.length);
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
