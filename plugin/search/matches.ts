// The set of all items that match a query, which `total`, facets and sorting need. Ranking only finds the best.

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

function union({ kind, itemCount }: Query, clauses: Clause[], keywords: Keyword[]): ItemSet {
  const set = new ItemSet(itemCount);
  for (const { term } of clauses) term.bits ? set.addBits(term.bits) : set.add(term.items);
  for (const { variants } of kind === "short" ? keywords : []) for (const { items } of variants) addTitled(set, items);
  return set;
}

/** The allowed items that have any word of the query. */
export async function matchingAny(index: SearchIndex, query: Query, allowed: ItemSet): Promise<ItemSet> {
  return union(query, await countable(index, query), query.keywords).intersect(allowed);
}

/** The allowed items that have each word that is not ignored, in whatever field. */
export async function matchingAll(index: SearchIndex, query: Query, allowed: ItemSet): Promise<ItemSet> {
  const clauses = await countable(index, query);
  const set = union(query, clauses, query.keywords).intersect(allowed);
  for (const keyword of new Map(query.keywords.map((each) => [each.term, each])).values()) {
    if (keyword.variants.length === 0 && !keyword.isUnshown) continue;
    const terms = termsOfKeyword(keyword);
    set.intersect(
      union(
        query,
        clauses.filter(({ key }) => terms.has(key)),
        [keyword],
      ),
    );
  }
  return set;
}
