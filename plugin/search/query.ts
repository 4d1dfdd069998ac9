import { OVERALL } from "../domains/spaces.js";
import { addQuantised } from "../numeric/quantised.js";
import { normalise } from "../numeric/vectors.js";
import { termOf } from "../text/terms.js";
import { tokenize } from "../text/tokens.js";
import { saturate } from "./match-signals.js";
import { ATTRIBUTE_DIMENSIONS, DIMENSIONS, type Term } from "./model.js";

/** Bounds the work of a very long query, of which the first words count. */
const MAX_TERMS = 500;
/** In known terms. */
const LONG_QUERY = 150;

export interface ParsedQuery {
  text: string;
  words: string[];
  /** By term: the first word that gave it, and how many did. */
  terms: Map<string, { word: string; count: number }>;
}

export function parseQuery(text: string): ParsedQuery {
  const words = tokenize(text);
  const terms: ParsedQuery["terms"] = new Map();
  for (const word of words) {
    const key = termOf(word);
    const known = terms.get(key);
    if (known) known.count++;
    else if (terms.size < MAX_TERMS) terms.set(key, { word, count: 1 });
  }
  return { text, words, terms };
}

export interface Clause {
  key: string;
  word: string;
  term: Term;
  frequency: number;
  /** Frequency times weight, scaled so that the squares over a query sum to 1. */
  share: number;
}

export interface Query extends Omit<ParsedQuery, "terms"> {
  /** One for each known term. */
  clauses: Clause[];
}

/** A long query yields to the event loop between its steps. */
export function isLong({ clauses }: Query): boolean {
  return clauses.length > LONG_QUERY;
}

/** `rows` holds what is known of each of the parsed terms, in order. */
export function weighQuery({ text, words, terms }: ParsedQuery, rows: readonly (Term | undefined)[]): Query {
  const clauses: Clause[] = [];
  let index = 0;
  let squares = 0;
  for (const [key, { word, count }] of terms) {
    const term = rows[index++];
    if (!term) continue;
    const frequency = saturate(count, 3);
    clauses.push({ key, word, term, frequency, share: frequency * term.weight });
    squares += (frequency * term.weight) ** 2;
  }
  for (const clause of clauses) clause.share /= Math.sqrt(squares);
  return { text, words, clauses };
}

/** The query as a unit vector: the weighted sum of its words' vectors in a space. Undefined when it has none there. */
export function projectQuery({ clauses }: Query, space: number): Float32Array | undefined {
  let sum: Float32Array | undefined;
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

/** What such a request is usually answered with, relative to the usual answer. */
export function expectedAnswer({ clauses }: Query): Float32Array {
  const sum = new Float32Array(DIMENSIONS + ATTRIBUTE_DIMENSIONS);
  let squares = 0;
  for (const { term } of clauses) if (term.answers) squares += answerInput(term.weight) ** 2;
  for (const { term } of clauses) {
    if (term.answers) addQuantised(sum, answerInput(term.weight) / Math.sqrt(squares), term.answers);
  }
  return sum;
}
