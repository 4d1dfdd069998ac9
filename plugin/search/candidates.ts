// The first pass of a search: it adds up, for every item that has a word of the query, the signals that postings give.

import type { Hit } from "../domains/spaces.js";
import type { ItemSet } from "../numeric/item-set.js";
import { type KernelInstance, loadKernelWith } from "../wasm/load.js";
import type { Priors, SearchModel } from "./model.js";
import type { Clause, Query } from "./query.js";
import { SURE, type Variant } from "./words/variants.js";

/** How many candidates are scored in full. */
export const POOL = 50;
/** Words that weigh less than this part of the heaviest are left out at first: they have long postings and little effect. */
const MINOR_SHARE = 0.04;
/** More than a score can gain by being added up in 32 bits. */
const ROUNDING = 1e-4;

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

interface Exports {
  addPostings(count: number, share: number): void;
  addTitles(count: number, score: number): void;
  requireTitled(words: number): void;
  addToComplete(words: number, score: number): void;
  scoreOf(item: number, commonness: number): number;
  takeBest(words: number, count: number, commonness: number, highestPrior: number): number;
}

type Kernel = KernelInstance<
  Exports,
  Record<"items" | "allowed" | "titled" | "complete", Int32Array> & Record<"impacts" | "sums", Float32Array>
>;

/** A kernel has room for so many more items than there are, so that live writes seldom call for a new one. */
const SPARE_ITEMS = 1_024;
const kernels = new WeakMap<Priors, Kernel>();

function kernelFor(priors: Priors, itemCount: number): Kernel {
  const known = kernels.get(priors);
  if (known && known.arrays.sums.length >= itemCount) return known;
  const words = (itemCount + SPARE_ITEMS) >> 5;
  const room = 32 * words;
  const kernel = loadKernelWith<Exports>("candidates")({
    items: [Int32Array, room],
    impacts: [Float32Array, room],
    sums: [Float32Array, room],
    base: [Float32Array, room],
    lengthNorm: [Float32Array, room],
    allowed: [Int32Array, words],
    titled: [Int32Array, words],
    complete: [Int32Array, words],
    heap: [Float64Array, room + 1],
  });
  for (const name of ["base", "lengthNorm"] as const)
    kernel.arrays[name].fill(priors[name][priors[name].length - 1]).set(priors[name]);
  kernels.set(priors, kernel);
  return kernel;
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

/** The best allowed items among those that have any of the words, and after them those of `also` that are not. */
export function retrieve(
  model: SearchModel,
  query: Query,
  allowed: ItemSet,
  count: number,
  also: readonly number[] = [],
): Hit[] {
  const { kind, clauses } = query;
  const { highest } = model.priors[kind];
  const kernel = kernelFor(model.priors[kind], allowed.itemCount);
  const { run, arrays } = kernel;
  const { items, impacts } = arrays;
  const words = allowed.bits.length;
  for (const { term, share } of clauses) {
    items.set(term.items);
    impacts.set(term[kind]);
    run.addPostings(term.items.length, share);
  }
  addTitles(kernel, query, model.weights[kind].title, words);

  const commonness = commonnessOf(clauses);
  const further = also.map((item) => ({ item, score: run.scoreOf(item, commonness) }));
  const highestPrior = highest.base + commonness * highest.lengthNorm + ROUNDING;
  arrays.allowed.set(allowed.bits);
  const hits: Hit[] = [];
  for (let at = run.takeBest(words, Math.min(count, allowed.itemCount), commonness, highestPrior) - 1; at >= 0; at--)
    hits.push({ item: items[at], score: impacts[at] });
  for (const hit of further) if (!hits.some(({ item }) => item === hit.item)) hits.push(hit);
  return hits;
}
