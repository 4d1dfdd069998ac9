// Finds what a review praises or criticises: short phrases that pair an opinion word with an aspect of the product,
// such as "great sound" or "easy to use". Phrases on one aspect, and of one sign, are one opinion.
import { fingerprint } from "../rows/review.js";
import { type Feature, slotOf, type Word } from "./polarity.js";
import { isPresentable, type PassageReader, PLEASED, type ReviewText, type Sentence } from "./reader.js";
import { quotedText } from "./sentences.js";
import type { TextModel } from "./tables.js";
import { FUNCTION_WORDS, INTENSIFIERS, LINKS_AFTER_ASPECT, LINKS_AFTER_OPINION } from "./word-lists.js";

/** Outside English, a word whose learned weight is this far from zero is an opinion word. */
const OPINION_WEIGHT = 1;
/** A review that is more pleased than this has only praise to offer. */
const CRITICAL = 0.8;
const LONGEST_PHRASE = 4;
const CLAUSE_BREAK = /[,;:()!"“”/&+]|\.\.|\s-|-\s|--/;

export interface Opinion {
  /** Of the aspect and the sign. */
  key: number;
  /** The term of the aspect. */
  term: number;
  praised: boolean;
  phrase: string;
  sentence: Sentence;
}

type Reader = PassageReader<TextModel>;

function signOf({ model }: Reader, feature: Feature): number {
  if (Math.abs(feature.valence) >= 0.4 || model.language === "en" || feature.word.term < 0) {
    return Math.abs(feature.valence) >= 0.4 ? Math.sign(feature.valence) : 0;
  }
  const weight = model.polarity[slotOf(feature)];
  return Math.abs(weight) >= OPINION_WEIGHT ? Math.sign(weight) : 0;
}

function isAspect(reader: Reader, feature: Feature): boolean {
  const { term, text, valence } = feature.word;
  return (
    term >= 0 && valence === 0 && !FUNCTION_WORDS.has(text) && !text.endsWith("ly") && signOf(reader, feature) === 0
  );
}

/** The words of a phrase that these two neighbouring features make, with its aspect and its sign. */
function phraseOf(
  reader: Reader,
  words: Word[],
  first: Feature,
  second: Feature,
): [Word[], Feature, number] | undefined {
  const opinionFirst = isAspect(reader, second);
  const [opinion, aspect] = opinionFirst ? [first, second] : [second, first];
  const sign = signOf(reader, opinion);
  if (sign === 0 || (!opinionFirst && (aspect.negated || !isAspect(reader, aspect)))) return undefined;
  const links = opinionFirst ? LINKS_AFTER_OPINION : LINKS_AFTER_ASPECT;
  const between = words.slice(first.index + 1, second.index);
  if (
    !between.every(
      (word) => links.has(word.text) || (!opinionFirst && (word.isNegation || INTENSIFIERS.has(word.text))),
    )
  ) {
    return undefined;
  }
  // The phrase must hold the negation, or the "too", that gives it its sign.
  let start = first.index;
  if (opinionFirst && opinion.negated) start = words.findLastIndex((word, index) => index < start && word.isNegation);
  else if (opinionFirst && words[start - 1]?.text === "too") start--;
  if (opinion.negated && !words.slice(start, second.index).some(({ isNegation }) => isNegation)) return undefined;
  return second.index - start < LONGEST_PHRASE ? [words.slice(start, second.index + 1), aspect, sign] : undefined;
}

export function opinionsOf(reader: Reader, review: ReviewText): Opinion[] {
  if (review.unquoted) return [];
  const satisfaction = reader.satisfactionOf(review);
  const opinions: Opinion[] = [];
  for (const sentence of reader.sentencesOf(quotedText(review)).filter(isPresentable)) {
    const mayComplain = reader.mayComplain(sentence);
    for (const clause of sentence.text.split(CLAUSE_BREAK)) {
      const [{ words, features } = { words: [], features: [] }] = reader.sentencesOf(clause);
      for (let at = 1; at < features.length; at++) {
        const found = phraseOf(reader, words, features[at - 1], features[at]);
        if (!found) continue;
        const [phrase, { word }, sign] = found;
        if (sign > 0 ? mayComplain || satisfaction < PLEASED : satisfaction > CRITICAL) continue;
        const key = fingerprint(`${sign} ${word.term}`);
        opinions.push({
          key,
          term: word.term,
          praised: sign > 0,
          phrase: phrase.map(({ text }) => text).join(" "),
          sentence,
        });
      }
    }
  }
  return opinions;
}
