// Personalises a shop's own query from inside: a clause adds a constant to the score of each item that suits the user.
// It matches nothing new and runs no script, so paging, facets and sorting stay Elasticsearch's.

import type { Call, Result } from "../api/operations.js";
import type { View } from "../live/view.js";
import { basisOf, cartOf, loadContext } from "../recommend/context.js";

/** Items share this many different boosts, so that the clause is a few `terms` queries however many it lists. */
const TIERS = 10;

function clauseOf(field: string, items: Result<"boosts">["items"]): Result<"boosts">["clause"] {
  const should = [...new Set(items.map(({ boost }) => boost))].map((boost) => {
    const ids = items.filter((item) => item.boost === boost).map(({ id }) => id);
    return { constant_score: { filter: { terms: { [field]: ids } }, boost } };
  });
  return should.length > 0 ? { bool: { should } } : { match_none: {} };
}

export async function boosts(view: View, call: Call<"boosts">): Promise<Result<"boosts">> {
  const cart = cartOf(view, call);
  const [allowed, profile] = await Promise.all([view.catalogue.passing(call), view.profileOf(call)]);
  const context = await loadContext(view, profile, cart);
  const { ranker, user, rate } = context;
  // The ranker also offers what merely sells, which is not this user's taste.
  const personal = new Set<number>();
  for (const [index, { item, liking }] of user.seeds.entries())
    if (liking === 1) for (const linked of [item, ...(user.links[index]?.items ?? [])]) personal.add(linked);
  for (const { item, liking } of user.entries) liking === 1 ? personal.add(item) : personal.delete(item);

  const rules = { allowed, excluded: cart };
  const suited: number[] = [];
  for (const item of new Set([...ranker.rank(user, rules).items, ...ranker.candidates(user, rules)]))
    if (suited.length < call.limit && personal.has(item) && !(rate(item) < ranker.model.middle)) suited.push(item);
  const items = suited.map((item, rank) => ({
    id: view.catalogue.idOf(item),
    boost: (call.weight * (TIERS - Math.floor((TIERS * rank) / suited.length))) / TIERS,
  }));
  return { basis: basisOf(view, call, context, suited), items, clause: clauseOf(call.field, items) };
}
