// Reads a query's words against the shop's own. Each word gets its variants, and of several guesses the one that
// titles have beside the query's other words is taken for what was meant.

import { termOf } from "../../text/terms.js";
import { bitCount } from "./item-set.js";
import type { Lexicon } from "./lexicon.js";
import {
  completions,
  compoundParts,
  compounds,
  corrections,
  inflections,
  joins,
  splits,
  synonyms,
  units,
  type Variant,
} from "./variants.js";

/** A short query has no more keywords than this, so that a set of them fits into the bits of a number. */
export const MAX_KEYWORDS = 24;
/** A variant with at least this confidence stands for the word in full. */
export const SURE = 0.7;
/** What the other guesses keep of their confidence. */
const RUNNER_UP = 0.9;
/** A shorter word that the shop has is not taken for the start of another without a reason. */
const MIN_COMPLETED = 3;
/** The part of a query's words that must stand in one title for it to be read as keywords, although it is long. */
const MOSTLY = 0.6;
/** The shortest word that may have two typos, and the same where that completes a title. */
const TWO_TYPOS = { alone: 8, inContext: 5 };
/** Bounds the work of a long query. */
const MAX_CORRECTED = 8;

export interface Keyword {
  /** As typed, or a part of what was typed. */
  word: string;
  /** The whole word, where an unknown one was cut into known parts. */
  typed?: string;
  term: string;
  /** Whether the shop has the word, in some inflection, in text that may be shown. */
  isKnown: boolean;
  /** The most confident first. A variant of several keywords is the same object in each. */
  variants: Variant[];
  /** What was meant, where that is not the word as typed. */
  correction?: Variant;
}

function keywordOf(lexicon: Lexicon, word: string): Keyword {
  const variants = inflections(lexicon, word);
  return { word, term: termOf(word, lexicon.language), isKnown: variants.length > 0, variants };
}

function addSynonyms(lexicon: Lexicon, keywords: Keyword[]): void {
  const terms = keywords.map(({ term }) => term);
  for (let start = 0; start < keywords.length; start++) {
    for (const [length, found] of synonyms(lexicon, terms, start))
      for (const keyword of keywords.slice(start, start + length)) keyword.variants.push(...found);
  }
}

const inTitles = ({ items }: Variant): boolean => items.length > 0;

/** One word of a short query with its own variants. It becomes several keywords where it holds several words. */
function readWord(lexicon: Lexicon, word: string, isUnfinished: boolean): Keyword[] {
  const keyword = keywordOf(lexicon, word);
  const { isKnown, variants } = keyword;
  const inTwo = splits(lexicon, word, isKnown);
  const isCode = /\d/.test(word);
  variants.push(...inTwo.filter(inTitles));
  if (!isCode) variants.push(...compounds(lexicon, word));
  if (isUnfinished && (!isKnown || (!isCode && word.length >= MIN_COMPLETED)))
    variants.push(...completions(lexicon, word, isKnown));
  if (isKnown) return [keyword];
  if (!isCode) variants.push(...corrections(lexicon, word, false, 1));
  if (variants.some(({ confidence }) => confidence >= SURE)) return [keyword];

  const isSound = ({ words: [a, b] }: Variant): boolean =>
    isCode ? /\d$/.test(a.folded) !== /^\d/.test(b.folded) : Math.min(a.folded.length, b.folded.length) > 2;
  const parts = inTwo.find(isSound)?.words ?? compoundParts(lexicon, word);
  const further = isCode || word.length < TWO_TYPOS.alone ? [] : corrections(lexicon, word, false, 2);
  if (!parts || further.some(inTitles)) return [{ ...keyword, variants: [...variants, ...further] }];
  return parts.map(({ written }) => ({ ...keywordOf(lexicon, written), typed: word }));
}

/** For each item, the keywords that its title is sure to have, as bits. All zero between uses. */
let held = new Int32Array();

function eachSureTitle(keywords: Keyword[], visit: (items: Int32Array, bit: number) => void): void {
  keywords.forEach(({ variants }, at) => {
    for (const { items, confidence } of variants) if (confidence >= SURE) visit(items, 1 << at);
  });
}

/** The most keywords that any title has, of the titles with this variant of this keyword. */
type Support = (variant: Variant, keyword: number) => number;

function withSupport<Value>({ listed }: Lexicon, keywords: Keyword[], use: (support: Support) => Value): Value {
  if (held.length < listed.length) held = new Int32Array(listed.length + 1024);
  const bits = held;
  eachSureTitle(keywords, (items, bit) => {
    for (let at = 0; at < items.length; at++) bits[items[at]] |= bit;
  });
  const value = use(({ items }, keyword) => {
    let most = 0;
    for (let at = 0; at < items.length && most < keywords.length; at++)
      if (listed[items[at]]) most = Math.max(most, bitCount(bits[items[at]] | (1 << keyword)));
    return most;
  });
  eachSureTitle(keywords, (items) => {
    for (let at = 0; at < items.length; at++) bits[items[at]] = 0;
  });
  return value;
}

export function isMostlyOneTitle(lexicon: Lexicon, words: string[]): boolean {
  const keywords = words.map((word) => keywordOf(lexicon, word));
  const needed = MOSTLY * words.length;
  return withSupport(lexicon, keywords, (support) =>
    keywords.some(({ variants }, at) => variants.some((each) => support(each, at) >= needed)),
  );
}

/** Wilder guesses at each keyword. They count only where they complete a title, and nothing else does. */
function wilderGuesses(lexicon: Lexicon, keywords: Keyword[], isUnfinished: boolean, support: Support): Variant[][] {
  const isWhole = (variant: Variant, keyword: number): boolean => support(variant, keyword) === keywords.length;
  const isFound = keywords[0].variants.some((variant) => variant.confidence >= SURE && isWhole(variant, 0));
  return keywords.map(({ word, isKnown }, at) => {
    if (isFound || keywords.length < 2) return [];
    const isLong = word.length >= TWO_TYPOS.inContext;
    const mayBeTypo = !isKnown || (!/\d/.test(word) && (isLong || keywords.length > 2));
    const guesses = mayBeTypo ? corrections(lexicon, word, isKnown, 1) : [];
    if (!isKnown && isLong && !/\d/.test(word)) guesses.push(...corrections(lexicon, word, isKnown, 2));
    if (isUnfinished && at === keywords.length - 1) guesses.push(...completions(lexicon, word, isKnown));
    return guesses.filter((guess) => isWhole(guess, at));
  });
}

/** The guess with most support, then the most confident, then the commonest. */
function bestGuess(guesses: Variant[], supportOf: (guess: Variant) => number): Variant | undefined {
  const merits = guesses.map((guess) => {
    const commonness = Math.log1p(guess.items.length + guess.words[0].count / 100);
    return supportOf(guess) + guess.confidence + commonness / 100;
  });
  const best = guesses[merits.indexOf(Math.max(...merits))];
  // Of a word's inflections, the one that is nearest to what was typed.
  const isNearer = ({ kind, words, confidence }: Variant): boolean =>
    kind === best.kind && words[0].term === best.words[0].term && confidence > best.confidence;
  return guesses.find(isNearer) ?? best;
}

/** Chooses among guesses by how many of the query's words a title has together with each. */
function chooseByContext(lexicon: Lexicon, keywords: Keyword[], isUnfinished: boolean): void {
  const [wilder, chosen] = withSupport(lexicon, keywords, (support) => {
    const found = wilderGuesses(lexicon, keywords, isUnfinished, support);
    const doubted = found.findLastIndex(({ length }) => length > 0);
    const guessesAt = ({ isKnown, variants }: Keyword, at: number): Variant[] =>
      isKnown ? (at === doubted ? found[at] : []) : [...variants, ...found[at]];
    return [
      found,
      keywords.map((keyword, at) => bestGuess(guessesAt(keyword, at), (guess) => support(guess, at))),
    ] as const;
  });
  keywords.forEach((keyword, at) => {
    keyword.variants.push(...wilder[at]);
    keyword.correction = chosen[at];
    for (const guess of keyword.isKnown ? [] : keyword.variants) {
      const isGuess = guess.kind === "typo" || guess.kind === "completion";
      if (isGuess && guess.words[0].term !== chosen[at]?.words[0].term) guess.confidence *= RUNNER_UP;
    }
  });
}

/** Each variant once, the most confident first. */
function tidied(variants: Variant[]): Variant[] {
  const seen = new Set<string>();
  return variants
    .sort((a, b) => b.confidence - a.confidence)
    .filter(({ words }) => seen.size < seen.add(words.map(({ folded }) => folded).join(" ")).size);
}

/** A number with its unit, or a size such as 4x8, is read as its parts. `joins` finds it written as one. */
function unitParts(word: string): string[] {
  const parts = /^\d/.test(word) ? word.split(/(?<=\d)(?=\D)|(?<=\D)(?=\d)/) : [word];
  return parts.length <= 8 ? parts : [word];
}

/** The keywords of a short query. `isUnfinished` says that its last word may still be being typed. */
export function readKeywords(lexicon: Lexicon, words: string[], isUnfinished: boolean): Keyword[] {
  const parts = words.flatMap(unitParts);
  const keywords = parts
    .flatMap((word, at) => readWord(lexicon, word, isUnfinished && at === parts.length - 1))
    .slice(0, MAX_KEYWORDS);
  for (let start = 0; start < keywords.length; start++) {
    for (let end = start + 2; end <= Math.min(keywords.length, start + 4); end++) {
      const run = keywords.slice(start, end);
      const joined = joins(
        lexicon,
        run.map(({ word }) => word),
      );
      for (const keyword of run) keyword.variants.push(...joined);
    }
  }
  for (let at = 1; at < keywords.length; at++) {
    const { alone, joined } = units(lexicon, keywords[at - 1].word, keywords[at].word);
    keywords[at - 1].variants.push(...joined);
    keywords[at].variants.push(...alone, ...joined);
  }
  addSynonyms(lexicon, keywords);
  if (keywords.length > 1 || keywords[0]?.isKnown === false) chooseByContext(lexicon, keywords, isUnfinished);
  for (const keyword of keywords) keyword.variants = tidied(keyword.variants);
  return keywords;
}

/** The words of a long query. Its other words make up for a wrong one, so it gets only the likeliest guesses. */
export function readProse(lexicon: Lexicon, words: string[]): Keyword[] {
  const keywords = words.map((word) => keywordOf(lexicon, word));
  addSynonyms(lexicon, keywords);
  const unknown = keywords.filter(({ word, variants }) => variants.length === 0 && /^\D{6,}$/.test(word));
  for (const keyword of unknown.slice(0, MAX_CORRECTED)) {
    const heads = compounds(lexicon, keyword.word).filter(({ kind }) => kind === "compound");
    keyword.variants = [...heads, ...corrections(lexicon, keyword.word, false, 1)].slice(0, 1);
    keyword.correction = keyword.variants[0];
  }
  return keywords;
}
