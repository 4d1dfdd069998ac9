// What ranking reads. A server answers from the stored generation with live writes applied, and training from an index
// in memory that lacks the held-out requests. Both then run the same `rank`, so what is measured is what is served.

import type { Hit } from "../domains/spaces.js";
import type { DenseFeatures, SearchModel, Term } from "./model.js";
import { type Clause, parseQuery, type Query, weighQuery } from "./query.js";

export interface SearchIndex {
  readonly model: SearchModel;
  /** The row of each term, or undefined where no item has it. */
  terms(keys: readonly string[]): Promise<(Term | undefined)[]>;
  /** The same clauses with every posting, where a term's row holds only the strongest. */
  withFullPostings(clauses: Clause[]): Promise<Clause[]>;
  denseFeatures(items: readonly number[]): Promise<(DenseFeatures | undefined)[]>;
  /** The items whose title has this hash. */
  titled(hash: number): number[];
  /** The allowed items nearest to a query in a domain's space, scored by cosine. */
  nearest(domain: string, query: Query, rules: { count: number; allowed: Uint8Array }): Promise<Hit[]>;
  /** Whether a live write has changed the item's text, so that its vectors are out of date. */
  isRewritten(item: number): boolean;
}

export async function queryOf(index: SearchIndex, text: string): Promise<Query> {
  const parsed = parseQuery(text);
  return weighQuery(parsed, await index.terms([...parsed.terms.keys()]));
}
