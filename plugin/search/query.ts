// Turns a text into a query: its keywords with their variants, and a weighted clause for each term that items have.

import { OVERALL } from "../domains/spaces.js";
import { addQuantised } from "../numeric/quantised.js";
import { normalise } from "../numeric/vectors.js";
import { idf, saturate } from "./match-signals.js";
import type { QueryKind, Term } from "./model.js";
import { isMostlyOneTitle, readKeywords, readProse, type UnshownTerms } from "./words/keywords.js";
import type { Lexicon } from "./words/lexicon.js";
import type { Keyword } from "./words/variants.js";

/** A query is short up to this many words, and up to the second number if it is mostly the words of one title. */
export const [SHORT_WORDS, TITLE_WORDS] = [8, 20];
/** They bound the work of a very long query, of which the first words and the first different terms count. */
export const [MAX_WORDS, MAX_TERMS] = [1_000, 500];
/** Titles are searched for all of a keyword's variants, and other text for this many. */
const SEARCHED_VARIANTS = 6;
/** What the variants of a word that the shop has count for together, outside titles. */
const BESIDE_KNOWN = 0.5;
/** With more words or clauses, a query yields to the event loop between its steps. */
export const SLOW_QUERY = 150;

export interface ParsedQuery {
  text: string;
  words: string[];
  kind: QueryKind;
  keywords: Keyword[];
  /** By term: how often it stands in the query. A variant counts for a fraction. */
  frequencies: Map<string, number>;
  itemCount: number;
}

/** The terms that stand for a keyword outside titles, and how far. An unknown word can be one of a request. */
export function termsOfKeyword({ term, isKnown, isUnshown, variants, correction }: Keyword): Map<string, number> {
  const terms = new Map<string, number>().set(term, 1);
  for (const { kind, words, confidence } of correction ? [correction, ...variants] : variants) {
    if (terms.size > SEARCHED_VARIANTS) break;
    // Outside titles, nothing says whether the halves of a word stand together.
    if (kind === "split" && (isKnown || isUnshown)) continue;
    const worth = kind === "synonym" ? confidence : (confidence * (isKnown ? BESIDE_KNOWN : 1)) / terms.size;
    for (const word of words) if (!terms.has(word.term)) terms.set(word.term, worth / words.length);
  }
  return terms;
}

export function parseQuery(lexicon: Lexicon, text: string, words: string[], unshown: UnshownTerms): ParsedQuery {
  const isShort = words.length <= SHORT_WORDS || (words.length <= TITLE_WORDS && isMostlyOneTitle(lexicon, words));
  const keywords = isShort
    ? readKeywords(lexicon, words, !/\s/.test(text.slice(-1)), unshown)
    : readProse(lexicon, words, unshown);
  const frequencies = new Map<string, number>();
  for (const keyword of keywords) {
    for (const [term, worth] of termsOfKeyword(keyword)) {
      const before = frequencies.get(term);
      if (before !== undefined || frequencies.size < MAX_TERMS) frequencies.set(term, (before ?? 0) + worth);
    }
  }
  return { text, words, kind: isShort ? "short" : "long", keywords, frequencies, itemCount: lexicon.listed.itemCount };
}

export interface Clause {
  key: string;
  term: Term;
  frequency: number;
  /** Frequency times weight, scaled so that the squares over a query sum to 1. */
  share: number;
}

export interface Query extends Omit<ParsedQuery, "frequencies"> {
  /** One for each term that an item has. */
  clauses: Clause[];
  /** For each keyword of a short query: its part of their summed idf among titles, or 0 if it is ignored. */
  shares: number[];
  /** From the sentence encoder, if there is one. */
  vector?: Float32Array;
}

export function isSlow({ clauses }: Query): boolean {
  return clauses.length > SLOW_QUERY;
}

/** How rare the keyword is among titles, counting the variants that are taken for what was meant. */
function titleIdf({ variants, correction, isUnshown }: Keyword, itemCount: number): number {
  if (variants.length === 0) return isUnshown ? idf(0, itemCount) : 0;
  const least = 0.95 * (correction ?? variants[0]).confidence;
  const having = variants.reduce((sum, { items, confidence }) => sum + (confidence >= least ? items.length : 0), 0);
  return idf(Math.min(having, itemCount), itemCount);
}

/** `rows` holds what is known of each of the parsed terms, in order. */
export function weighQuery(parsed: ParsedQuery, rows: readonly (Term | undefined)[]): Query {
  const clauses: Clause[] = [];
  let index = 0;
  let squares = 0;
  for (const [key, count] of parsed.frequencies) {
    const term = rows[index++];
    if (!term) continue;
    const frequency = saturate(count, 3);
    clauses.push({ key, term, frequency, share: frequency * term.weight });
    squares += (frequency * term.weight) ** 2;
  }
  for (const clause of clauses) clause.share /= Math.sqrt(squares);
  const idfs = parsed.kind === "short" ? parsed.keywords.map((keyword) => titleIdf(keyword, parsed.itemCount)) : [];
  const total = idfs.reduce((sum, each) => sum + each, 0) || 1;
  const { text, words, kind, keywords, itemCount } = parsed;
  return { text, words, kind, keywords, itemCount, clauses, shares: idfs.map((each) => each / total) };
}

/**
 * The query as a unit vector: the weighted sum of its words' vectors in a space. Undefined when it has none there.
 * It is written to `out`, if that is given.
 */
export function projectQuery({ clauses }: Query, space: number, out?: Float32Array): Float32Array | undefined {
  let sum = out?.fill(0);
  for (const { term, frequency, share } of clauses) {
    const vector = term.vectors.find((each) => each.space === space);
    if (!vector) continue;
    sum ??= new Float32Array(vector.bytes.length);
    addQuantised(sum, space === OVERALL ? frequency * Math.sqrt(term.weight) : share, vector);
  }
  return sum && normalise(sum) > 0 ? sum : undefined;
}

/** A word's input to the map from requests to answers, before a request's inputs are scaled to length 1. */
export function answerInput(weight: number): number {
  return Math.sqrt(Math.sqrt(weight));
}

/** Writes what such a request is usually answered with, relative to the usual answer. */
export function writeExpectedAnswer({ clauses }: Query, sum: Float32Array): void {
  sum.fill(0);
  let squares = 0;
  for (const { term } of clauses) if (term.answers) squares += answerInput(term.weight) ** 2;
  for (const { term } of clauses) {
    if (term.answers) addQuantised(sum, answerInput(term.weight) / Math.sqrt(squares), term.answers);
  }
}
