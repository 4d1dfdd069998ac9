// The first pass of a search: it adds up, for every item that has a word of the query, the signals that postings give.

import { TopK } from "../numeric/top-k.js";
import type { SearchModel } from "./model.js";
import type { Clause, Query } from "./query.js";
import { SURE } from "./words/variants.js";

/** How many candidates are scored in full. */
export const POOL = 50;
/** Words that weigh less than this part of the heaviest are left out at first: they have long postings and little effect. */
const MINOR_SHARE = 0.04;

export interface Candidates {
  keys: Int32Array;
  scores: Float64Array;
}

/** The clauses that weigh at least this part of the heaviest. */
export function majorClauses(clauses: readonly Clause[], part: number): Clause[] {
  const least = part * clauses.reduce((most, { share }) => Math.max(most, share), 0);
  return clauses.filter(({ share }) => share >= least);
}

/** The query without the words that a long one can do without. */
export function withMajorClauses(query: Query): Query {
  return query.kind === "short" ? query : { ...query, clauses: majorClauses(query.clauses, MINOR_SHARE) };
}

/** How much of a query an item could match just by having much text. A word that is the whole query counts for 0. */
export function commonnessOf(clauses: readonly Clause[]): number {
  return clauses.reduce((sum, { share, term }) => sum + share * (1 - share ** 2) * term.commonness, 0);
}

/** By item, and all zero between calls. `held` has a bit for each keyword that the item's title has. */
let sums = new Float32Array();
let held = new Int32Array();
/** The items whose sum is not zero. */
let touched = new Int32Array();

/** Marks an item as touched whatever the weights are. */
const TRACE = 1e-20;
/** The bit of `held` that says that the title has a keyword only as a doubtful variant. */
const DOUBTFUL = 1 << 30;

function addPostings(items: Int32Array, impacts: Float32Array, share: number, from: number): number {
  const [totals, list] = [sums, touched];
  let count = from;
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    const sum = totals[item];
    list[count] = item;
    count += +(sum === 0);
    totals[item] = sum + share * impacts[index] + TRACE;
  }
  return count;
}

/** A title counts once for a keyword, with the first variant that it has. */
function addTitles(items: Int32Array, score: number, keyword: number, isSure: boolean, from: number): number {
  const [totals, list, bits] = [sums, touched, held];
  const mark = (1 << keyword) | (isSure ? 0 : DOUBTFUL);
  let count = from;
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    if (bits[item] & (1 << keyword)) continue;
    bits[item] |= mark;
    list[count] = item;
    count += +(totals[item] === 0);
    totals[item] += score + TRACE;
  }
  return count;
}

/** The best allowed items among those that have any of the words, and after them those of `also` that are not. */
export function retrieve(
  model: SearchModel,
  query: Query,
  allowed: Uint8Array,
  count: number,
  also: readonly number[] = [],
): Candidates {
  const { kind, clauses, keywords, shares } = query;
  if (sums.length < allowed.length) {
    sums = new Float32Array(allowed.length + 1024);
    [held, touched] = [new Int32Array(sums.length), new Int32Array(sums.length + 1)];
  }
  let found = 0;
  for (const { term, share } of clauses) found = addPostings(term.items, term[kind], share, found);

  const [byIdf, byCount, forAll] = model.weights[kind].title;
  const counted = shares.filter(Boolean).length;
  let every = 0;
  shares.forEach((share, keyword) => {
    if (share > 0) every |= 1 << keyword;
    for (const { items, confidence } of keywords[keyword].variants)
      found = addTitles(items, confidence * (byIdf * share + byCount / counted), keyword, confidence >= SURE, found);
  });

  const { base, lengthNorm, highest } = model.priors[kind];
  const [commonness, last] = [commonnessOf(clauses), base.length - 1];
  const top = new TopK(Math.min(count, found));
  const [totals, list, bits, complete] = [sums, touched, held, every || -1];
  const scoreOf = (item: number): number => {
    const known = Math.min(item, last);
    return totals[item] + base[known] + commonness * lengthNorm[known] + (bits[item] === complete ? forAll : 0);
  };
  const further = also.map(scoreOf);
  const highestPrior = highest.base + commonness * highest.lengthNorm;
  for (let index = 0; index < found; index++) {
    const item = list[index];
    const mayEnter = totals[item] + highestPrior >= top.floor || bits[item] === complete;
    if (mayEnter && allowed[item]) top.offer(item, scoreOf(item));
    totals[item] = bits[item] = 0;
  }
  const best = top.take();
  if (also.length === 0) return best;
  const added = [...also.keys()].filter((at) => !best.keys.includes(also[at]));
  return {
    keys: Int32Array.of(...best.keys, ...added.map((at) => also[at])),
    scores: Float64Array.of(...best.scores, ...added.map((at) => further[at])),
  };
}
