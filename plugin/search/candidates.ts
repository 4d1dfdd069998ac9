import { sortedIndexOf } from "../numeric/binary-search.js";
import { TopK } from "../numeric/top-k.js";
import type { Postings, Priors } from "./model.js";
import type { Clause } from "./query.js";

/** How many candidates are scored in full. */
export const POOL = 50;
/** Words that weigh less than this part of the heaviest are left out at first: they have long postings and little effect. */
const MINOR_SHARE = 0.04;
/** What it adds when a title holds every word of the query. Scores are log odds. */
const TITLE_BONUS = 4;

export interface Candidates {
  keys: Int32Array;
  scores: Float64Array;
}

export function majorClauses(clauses: readonly Clause[]): Clause[] {
  const least = MINOR_SHARE * clauses.reduce((most, { share }) => Math.max(most, share), 0);
  return clauses.filter(({ share }) => share >= least);
}

/** How much of a query an item could match just by having much text. A word that is the whole query counts for 0. */
export function commonnessOf(clauses: readonly Clause[]): number {
  return clauses.reduce((sum, { share, term }) => sum + share * (1 - share ** 2) * term.commonness, 0);
}

let sums = new Float32Array();
let touched = new Int32Array();

function addPostings({ items, impacts }: Postings, share: number, from: number): number {
  const [totals, list] = [sums, touched];
  let count = from;
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    const sum = totals[item];
    list[count] = item;
    count += +(sum === 0);
    // The small constant marks an item as touched whatever the weights are.
    totals[item] = sum + share * impacts[index] + 1e-20;
  }
  return count;
}

function addTitleBonus(clauses: readonly Clause[]): void {
  const lists = clauses.map(({ term }) => term.titled).sort((a, b) => a.length - b.length);
  for (const item of lists[0] ?? []) {
    let list = 1;
    while (list < lists.length && sortedIndexOf(lists[list], item) >= 0) list++;
    if (list === lists.length && sums[item] > 0) sums[item] += TITLE_BONUS;
  }
}

/** The best allowed items among those that have any of the words, by their prior and the words' impacts. */
export function retrieve(
  clauses: readonly Clause[],
  { base, lengthNorm }: Priors,
  allowed: Uint8Array,
  count: number,
): Candidates {
  if (sums.length < allowed.length) {
    sums = new Float32Array(allowed.length + 1024);
    touched = new Int32Array(sums.length + 1);
  }
  let found = 0;
  for (const { term, share } of clauses) found = addPostings(term, share, found);
  addTitleBonus(clauses);
  const [commonness, last] = [commonnessOf(clauses), base.length - 1];
  const top = new TopK(Math.min(count, found));
  const [totals, list] = [sums, touched];
  for (let index = 0; index < found; index++) {
    const item = list[index];
    const known = Math.min(item, last);
    const score = totals[item] + base[known] + commonness * lengthNorm[known];
    totals[item] = 0;
    if (score >= top.floor && allowed[item]) top.offer(item, score);
  }
  return top.take();
}
