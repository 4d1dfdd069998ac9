import type { RankingContext } from "./context.js";
import type { Entry } from "./present.js";
import type { Eligibility, Ranked, Ranker } from "./ranker.js";

/** The allowed items that are not `done`: bestsellers first, and last those that came through live writes. */
export function* byPopularity(ranker: Ranker, allowed: Uint8Array, done: ReadonlySet<number>): Generator<number> {
  for (const item of ranker.model.bestsellers) if (allowed[item] && !done.has(item)) yield item;
  for (let item = ranker.itemCount; item < allowed.length; item++) if (allowed[item] && !done.has(item)) yield item;
}

/** The pool, then the other linked items, then the rest. */
function* byChance({ ranker, user }: RankingContext, pool: Int32Array, rules: Eligibility): Generator<number> {
  yield* pool;
  const done = new Set([...pool, ...Array.from(rules.excluded)]);
  for (const item of ranker.candidates(user, rules)) if (done.size < done.add(item).size) yield item;
  yield* byPopularity(ranker, rules.allowed, done);
}

/**
 * Every item that the rules pass, in one order that no page size changes, worked out only as far as it is read: the
 * pool by its chances, the remainder with chances that fade, and last, below zero, the items predicted to be disliked.
 */
export function* fullOrder(context: RankingContext, { items, scores }: Ranked, rules: Eligibility): Generator<Entry> {
  const disliked: Entry[] = [];
  let rank = 0;
  for (const item of byChance(context, items, rules)) {
    const score = rank < items.length ? scores[rank] : ((scores.at(-1) ?? 1) * (items.length + 1)) / (rank + 2);
    const rating = context.rate(item);
    rank++;
    if (rating < context.ranker.model.middle) disliked.push({ item, score: score - 1, rating });
    else yield { item, score, rating };
  }
  yield* disliked;
}
