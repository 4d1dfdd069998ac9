// Reads a query's words against the shop's own, and gives each its variants.

import { sortedIndexOf } from "../../numeric/binary-search.js";
import { foldAccents, termOf } from "../../text/terms.js";
import { chooseByContext } from "./context.js";
import { TitleCoverage } from "./coverage.js";
import { type Lexicon, perWord, type Word } from "./lexicon.js";
import {
  completions,
  compoundParts,
  compounds,
  corrections,
  inflections,
  joins,
  type Keyword,
  SURE,
  splits,
  synonyms,
  units,
  type Variant,
} from "./variants.js";

/** A short query has no more keywords than this, so that a set of them fits into the bits of a number. */
const MAX_KEYWORDS = 24;
/** The most words that are tried as one, and the most parts that a size is read in. */
const [MAX_JOINED, MAX_PARTS] = [3, 8];
/** A shorter word that the shop has is not taken for the start of another without a reason. */
const MIN_COMPLETED = 3;
/** The shortest word that may have two typos, whatever the other words are. */
const MIN_FOR_TWO_TYPOS = 8;
/** The part of a query's words that must stand in one title for it to be read as keywords, although it is long. */
const MOSTLY = 0.7;
/** In a long query, only the first few unknown words are guessed at, and only long ones. */
const PROSE_GUESSES = { count: 8, word: /^\D{6,}$/ };

/** What a guess keeps of its confidence where a request, say, has the word as typed: an exact word beats a correction. */
const BESIDE_UNSHOWN = 0.2;

/** The terms of a query's unknown words that items have all the same, each with those items, ascending. */
export type UnshownTerms = ReadonlyMap<string, Int32Array>;

const hasDigit = (word: string): boolean => /\d/.test(word);
const inTitles = ({ items }: Variant): boolean => items.length > 0;

function keywordOf(lexicon: Lexicon, word: string): Keyword {
  const variants = inflections(lexicon, word);
  return { word, term: termOf(word, lexicon.language), isKnown: variants.length > 0, variants };
}

/** The terms of the words that the lexicon lacks. */
export function unknownTerms(lexicon: Lexicon, words: string[]): string[] {
  const terms = new Set(words.map((word) => termOf(word, lexicon.language)));
  return [...terms].filter((term) => lexicon.withTerm(term).length === 0);
}

/** A word with the variants that it has by itself. An unknown one that is made of two known ones becomes those two. */
function readAfresh(lexicon: Lexicon, word: string, isUnfinished: boolean): Keyword[] {
  const keyword = keywordOf(lexicon, word);
  const { isKnown, variants } = keyword;
  // "Conspir" has the stem of "conspire", and is still likelier to be the start of "conspiracy".
  const isSpelt = variants.some(({ kind }) => kind === "exact");
  const inTwo = splits(lexicon, word, isKnown);
  const isCode = hasDigit(word);
  variants.push(...inTwo.filter(inTitles));
  if (!isCode) variants.push(...compounds(lexicon, word));
  if (isUnfinished && (!isKnown || (!isCode && word.length >= MIN_COMPLETED)))
    variants.push(...completions(lexicon, word, isSpelt));
  if (isKnown) return [keyword];
  if (!isCode) variants.push(...corrections(lexicon, word, false, 1));
  if (variants.some(({ confidence }) => confidence >= SURE)) return [keyword];

  const isSound = ({ words: [a, b] }: Variant): boolean =>
    isCode ? /\d$/.test(a.folded) !== /^\d/.test(b.folded) : Math.min(a.folded.length, b.folded.length) > 2;
  const parts = inTwo.find(isSound)?.words ?? compoundParts(lexicon, word);
  const further = isCode || word.length < MIN_FOR_TWO_TYPOS ? [] : corrections(lexicon, word, false, 2);
  if (!parts || further.some(inTitles)) return [{ ...keyword, variants: [...variants, ...further] }];
  return parts.map(({ written }) => ({ ...keywordOf(lexicon, written), typed: word }));
}

const readFinished = perWord((lexicon, word) => readAfresh(lexicon, word, false));
const readUnfinished = perWord((lexicon, word) => readAfresh(lexicon, word, true));

/** The same as a copy, which the rest of the query may then change. */
function readWord(lexicon: Lexicon, word: string, isUnfinished: boolean): Keyword[] {
  return (isUnfinished ? readUnfinished : readFinished)(lexicon, word).map((keyword) => ({
    ...keyword,
    variants: keyword.variants.map((variant) => ({ ...variant })),
  }));
}

/** A number with its unit, or a size such as 4x8, is read as its parts, since the shop may write them apart. */
function readParts(lexicon: Lexicon, word: string, isUnfinished: boolean): Keyword[] {
  const parts = /^\d/.test(word) ? word.split(/(?<=\d)(?=\D)|(?<=\D)(?=\d)/) : [];
  if (parts.length < 2 || parts.length > MAX_PARTS) return readWord(lexicon, word, isUnfinished);
  const whole = inflections(lexicon, word);
  if (whole.length === 0) {
    const keywords = parts.flatMap((part, at) => readWord(lexicon, part, isUnfinished && at === parts.length - 1));
    const longer = isUnfinished ? completions(lexicon, word, false) : [];
    for (const { variants } of keywords) variants.push(...longer);
    return keywords;
  }
  return parts.map((part) => {
    const keyword = keywordOf(lexicon, part);
    return { ...keyword, isKnown: true, variants: [...whole, ...keyword.variants] };
  });
}

/**
 * A word that only unshown text has stays as it is. It may be a typo that a customer has made before, but only if one
 * of its `holders` has the correction in its title.
 */
function readUnshown(lexicon: Lexicon, word: string, isUnfinished: boolean, holders: Int32Array): Keyword {
  const [first, ...more] = readWord(lexicon, word, isUnfinished);
  const isPlausible = ({ kind, items }: Variant): boolean =>
    kind !== "typo" || items.some((item) => sortedIndexOf(holders, item) >= 0);
  const guesses = more.length > 0 ? [] : first.variants.filter(isPlausible);
  const variants = guesses.map((guess) => ({ ...guess, confidence: BESIDE_UNSHOWN * guess.confidence }));
  return { word, term: termOf(word, lexicon.language), isKnown: false, isUnshown: true, variants };
}

/** Puts back the apostrophe of "baker s", where the shop has such a word: as it is, with a typo or joined to another. */
function withPossessives(lexicon: Lexicon, words: string[]): string[] {
  const meant = (word: string): readonly Word[] =>
    lexicon.word(word)
      ? lexicon.near(`${word}s`, 0)
      : [...lexicon.near(`${word}s`, 1), ...splits(lexicon, `${word}s`, false).map((split) => split.words[1])];
  const isPossessive = (at: number): boolean =>
    words[at + 1] === "s" && meant(words[at]).some(({ written }) => written.endsWith("'s"));
  return words.flatMap((word, at) => (at > 0 && isPossessive(at - 1) ? [] : isPossessive(at) ? `${word}'s` : word));
}

function addSynonyms(lexicon: Lexicon, keywords: Keyword[]): void {
  if (lexicon.dictionary.synonyms.size === 0) return;
  const terms = keywords.map(({ term }) => term);
  for (let start = 0; start < keywords.length; start++) {
    for (const [length, found] of synonyms(lexicon, terms, start))
      for (const keyword of keywords.slice(start, start + length)) keyword.variants.push(...found);
  }
}

/** The variants that neighbouring keywords have together. */
function addJoined(lexicon: Lexicon, keywords: Keyword[], isUnfinished: boolean): void {
  for (let end = 2; end <= keywords.length; end++) {
    for (let start = Math.max(0, end - MAX_JOINED); start < end - 1; start++) {
      const run = keywords.slice(start, end);
      const words = run.map(({ word }) => word);
      // In "modern s", a word has just been begun. It is no plural of "modern", unless the shop writes "moderns".
      const isBegun = isUnfinished && end === keywords.length && keywords[end - 1].word === "s";
      for (const joined of joins(lexicon, words)) {
        if (isBegun && joined.words[0].folded !== foldAccents(words.join(""))) continue;
        for (const { variants } of run) variants.push(joined);
      }
    }
    const [number, unit] = [keywords[end - 2], keywords[end - 1]];
    const spellings = units(lexicon, number.word, unit.word);
    if (!spellings) continue;
    number.variants.push(...spellings.joined);
    unit.variants.push(...spellings.alone, ...spellings.joined);
  }
}

/** Each variant once, the most confident first. */
function tidied(variants: Variant[]): Variant[] {
  if (variants.length < 2) return variants;
  const seen = new Set<string>();
  return variants
    .sort((a, b) => b.confidence - a.confidence)
    .filter(({ words }) => {
      const key = words.length === 1 ? words[0].folded : words.map(({ folded }) => folded).join(" ");
      return !seen.has(key) && seen.add(key);
    });
}

/** The keywords of a short query. `isUnfinished` says that its last word may still be being typed. */
export function readKeywords(
  lexicon: Lexicon,
  typed: string[],
  isUnfinished: boolean,
  unshown?: UnshownTerms,
): Keyword[] {
  const words = typed.includes("s") ? withPossessives(lexicon, typed) : typed;
  const keywords: Keyword[] = [];
  for (const [at, word] of words.entries()) {
    const isLast = isUnfinished && at === words.length - 1;
    const holders = unshown?.get(termOf(word, lexicon.language));
    keywords.push(...(holders ? [readUnshown(lexicon, word, isLast, holders)] : readParts(lexicon, word, isLast)));
  }
  keywords.splice(MAX_KEYWORDS);
  addJoined(lexicon, keywords, isUnfinished);
  addSynonyms(lexicon, keywords);
  if (keywords.length > 1 || keywords[0]?.isKnown === false) chooseByContext(lexicon, keywords, isUnfinished);
  for (const keyword of keywords) keyword.variants = tidied(keyword.variants);
  return keywords;
}

export function isMostlyOneTitle(lexicon: Lexicon, words: string[]): boolean {
  const keywords = words.map((word) => keywordOf(lexicon, word));
  const needed = MOSTLY * words.length;
  return (
    keywords.filter(({ variants }) => variants.some(inTitles)).length >= needed &&
    new TitleCoverage(lexicon, keywords).hasTitleWith(needed)
  );
}

/** The words of a long query. Its other words make up for a wrong one, so it gets only the likeliest guesses. */
export function readProse(lexicon: Lexicon, words: string[], unshown: UnshownTerms): Keyword[] {
  const keywords = words.map((word) => keywordOf(lexicon, word));
  addSynonyms(lexicon, keywords);
  const unknown = keywords.filter(
    ({ word, term, variants }) => variants.length === 0 && !unshown.has(term) && PROSE_GUESSES.word.test(word),
  );
  for (const keyword of unknown.slice(0, PROSE_GUESSES.count)) {
    const heads = compounds(lexicon, keyword.word).filter(({ kind }) => kind === "compound");
    keyword.variants = [...heads, ...corrections(lexicon, keyword.word, false, 1)].slice(0, 1);
    keyword.correction = keyword.variants[0];
  }
  return keywords;
}
