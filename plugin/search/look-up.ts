import { type Hit, nearestItems } from "../domains/spaces.js";
import type { View } from "../live/view.js";
import { FULL_POSTINGS, loadSearch, pickPostings, TERMS, type Term } from "./model.js";
import { projectQuery, type Query, weigh, wordingOf } from "./query.js";
import { Rewritten } from "./rewritten.js";

/** The terms without what they owe to reviews that have since been deleted. */
async function withoutDeleted(view: View, terms: (Term | undefined)[]): Promise<(Term | undefined)[]> {
  const numbers = terms.flatMap((term) => [...(term?.lone ?? [])]);
  const reviews = await view.reviews(numbers);
  const gone = new Set(numbers.filter((_, index) => !reviews[index]));
  return terms.map((term) => {
    if (!term?.lone?.some((number) => gone.has(number))) return term;
    const isGone = (witness: number): boolean => gone.has(witness) && term.lone?.includes(witness) === true;
    const indexes = term.items.map((_, index) => index).filter((index) => !isGone(term.witnesses[index]));
    return indexes.length > 0 ? { ...term, ...pickPostings(term, indexes) } : undefined;
  });
}

/** A text as a query, with what the generation and live writes know of its words. */
export async function readQuery(view: View, text: string): Promise<Query> {
  const wording = wordingOf(text);
  const keys = [...wording.terms.keys()];
  const [model, rows] = await Promise.all([view.generation.once(loadSearch), view.generation.read(TERMS, keys)]);
  const stored = view.hasRemovals ? await withoutDeleted(view, rows) : rows;
  const rewritten = Rewritten.of(view, model);
  return weigh(wording, rewritten ? keys.map((key, index) => rewritten.term(key, stored[index])) : stored);
}

/** The same query with every item of each word, where its rows held only the strongest. */
export async function inFull(view: View, query: Query): Promise<Query> {
  const cut = query.clauses.flatMap(({ term }) => term.full ?? []);
  const [model, full] = await Promise.all([view.generation.once(loadSearch), view.generation.read(FULL_POSTINGS, cut)]);
  const rewritten = Rewritten.of(view, model);
  const clauses = query.clauses.map((clause) => {
    if (clause.term.full === undefined) return clause;
    const term = { ...clause.term, ...full[cut.indexOf(clause.term.full)] };
    return { ...clause, term: rewritten?.term(clause.key, term) ?? term };
  });
  return { ...query, clauses };
}

/** The same for a query. Empty when the space has none of its words. */
export async function nearestToQuery(
  view: View,
  space: number,
  query: Query,
  rules: { count: number; allowed: Uint8Array },
): Promise<Hit[]> {
  const vector = projectQuery(query, space);
  return vector ? nearestItems(view, space, vector, rules) : [];
}
