import type { View } from "../view.js";
import { FULL_POSTINGS, loadSearch, TERMS } from "./model.js";
import { type Query, weigh, wordingOf } from "./query.js";
import { Rewritten } from "./rewritten.js";

/** A text as a query, with what the generation and live writes know of its words. */
export async function readQuery(view: View, text: string): Promise<Query> {
  const wording = wordingOf(text);
  const keys = [...wording.terms.keys()];
  const [model, stored] = await Promise.all([view.generation.once(loadSearch), view.generation.read(TERMS, keys)]);
  const rewritten = Rewritten.of(view, model);
  return weigh(wording, rewritten ? keys.map((key, place) => rewritten.term(key, stored[place])) : stored);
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
