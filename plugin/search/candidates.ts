// The first pass of a search: it adds up, for every item that has a word of the query, the signals that postings give.

import { yieldToEventLoop } from "../common/async.js";
import type { Hit } from "../domains/spaces.js";
import type { ItemSet } from "../numeric/item-set.js";
import { inTurn, type Kernel, kernelFor } from "./kernel.js";
import type { SearchModel } from "./model.js";
import type { Clause, Query } from "./query.js";
import { SURE, type Variant } from "./words/variants.js";

/** How many candidates are scored in full. */
export const POOL = 50;
/** Words that weigh less than this part of the heaviest are left out at first: they have long postings and little effect. */
const MINOR_SHARE = 0.04;
/** More than a score can gain by being added up in 32 bits. */
const ROUNDING = 1e-4;
/** So many postings are added in about half a millisecond. A query with more yields after each such part. */
const POSTINGS_AT_ONCE = 300_000;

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

/** Adds the first three of `TITLE_SIGNALS`. */
function addTitles({ run, arrays }: Kernel, { keywords, shares }: Query, weights: number[], words: number): void {
  const [byIdf, byCount, forAll] = weights;
  const counted = shares.filter(Boolean).length;
  if (counted === 0) return;
  arrays.complete.fill(-1, 0, words);
  shares.forEach((share, keyword) => {
    if (share === 0) return;
    const add = ({ items, confidence }: Variant): void => {
      if (items.length === 0) return;
      arrays.items.set(items);
      run.addTitles(items.length, confidence * (byIdf * share + byCount / counted));
    };
    const { variants } = keywords[keyword];
    arrays.titled.fill(0, 0, words);
    for (const variant of variants) if (variant.confidence >= SURE) add(variant);
    run.requireTitled(words);
    for (const variant of variants) if (variant.confidence < SURE) add(variant);
  });
  run.addToComplete(words, forAll);
}

function addClause({ run, arrays }: Kernel, { kind }: Query, { term, share }: Clause): void {
  arrays.items.set(term.items);
  arrays.impacts.set(term[kind]);
  run.addPostings(term.items.length, share);
}

/** The best allowed items among those that have any of the words, and after them those of `also` that are not. */
export async function retrieve(
  model: SearchModel,
  query: Query,
  allowed: ItemSet,
  count: number,
  also: readonly number[] = [],
): Promise<Hit[]> {
  const { kind, clauses } = query;
  const priors = model.priors[kind];
  const finish = (kernel: Kernel): Hit[] => {
    const { run, arrays } = kernel;
    const words = allowed.bits.length;
    addTitles(kernel, query, model.weights[kind].title, words);
    const commonness = commonnessOf(clauses);
    const further = also.map((item) => ({ item, score: run.scoreOf(item, commonness) }));
    const highestPrior = priors.highest.base + commonness * priors.highest.lengthNorm + ROUNDING;
    arrays.allowed.set(allowed.bits);
    const hits: Hit[] = [];
    for (let at = run.takeBest(words, Math.min(count, allowed.itemCount), commonness, highestPrior) - 1; at >= 0; at--)
      hits.push({ item: arrays.items[at], score: arrays.impacts[at] });
    for (const hit of further) if (!hits.some(({ item }) => item === hit.item)) hits.push(hit);
    return hits;
  };
  if (clauses.reduce((sum, { term }) => sum + term.items.length, 0) <= POSTINGS_AT_ONCE) {
    const kernel = kernelFor(priors, allowed.itemCount);
    for (const clause of clauses) addClause(kernel, query, clause);
    return finish(kernel);
  }
  return inTurn(priors, allowed.itemCount, async (kernel) => {
    let added = 0;
    for (const clause of clauses) {
      addClause(kernel, query, clause);
      added += clause.term.items.length;
      if (added < POSTINGS_AT_ONCE) continue;
      added = 0;
      await yieldToEventLoop();
    }
    return finish(kernel);
  });
}
