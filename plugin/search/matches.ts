// The set of all items that match a query, which `total`, facets and sorting need. Ranking only finds the best.

import { mapYielding } from "../common/async.js";
import { ItemSet } from "../numeric/item-set.js";
import { type Clause, type Query, termsOfKeyword } from "./query.js";
import type { SearchIndex } from "./search-index.js";
import { addTitled } from "./words/titles.js";
import type { Keyword } from "./words/variants.js";

/** The clauses, so that each says which items have its term. */
async function countable(index: SearchIndex, { clauses }: Query): Promise<Clause[]> {
  const isCut = ({ term }: Clause): boolean => term.full !== undefined && !term.bits;
  if (!clauses.some(isCut)) return clauses;
  return [...clauses.filter((clause) => !isCut(clause)), ...(await index.withFullPostings(clauses.filter(isCut)))];
}

function addTerm(set: ItemSet, { term }: Clause): void {
  if (term.bits) set.addBits(term.bits);
  else set.add(term.items);
}

function addTitles(set: ItemSet, { kind }: Query, { variants }: Keyword): void {
  if (kind === "short") for (const { items } of variants) addTitled(set, items);
}

/** The allowed items that have any word of the query. */
export async function matchingAny(index: SearchIndex, query: Query, allowed: ItemSet): Promise<ItemSet> {
  const set = new ItemSet(query.itemCount);
  await mapYielding(await countable(index, query), (clause) => addTerm(set, clause));
  for (const keyword of query.keywords) addTitles(set, query, keyword);
  return set.intersect(allowed);
}

/** The allowed items that have each word that is not ignored, in whatever field. */
export async function matchingAll(index: SearchIndex, query: Query, allowed: ItemSet): Promise<ItemSet> {
  const counted = query.keywords.filter(({ variants, isUnshown }) => variants.length > 0 || isUnshown);
  if (counted.length === 0) return matchingAny(index, query, allowed);
  const clauses = new Map((await countable(index, query)).map((clause) => [clause.key, clause]));
  const [set, having] = [allowed.copy(), new ItemSet(query.itemCount)];
  await mapYielding([...new Map(counted.map((each) => [each.term, each])).values()], (keyword) => {
    having.bits.fill(0);
    for (const key of termsOfKeyword(keyword).keys()) {
      const clause = clauses.get(key);
      if (clause) addTerm(having, clause);
    }
    addTitles(having, query, keyword);
    set.intersect(having);
  });
  return set;
}
