import type { ItemSet } from "../numeric/item-set.js";
import type { RankingContext } from "./context.js";
import type { Entry } from "./present.js";
import type { Eligibility, Ranked, Ranker } from "./ranker.js";

/** The allowed items that are not `done`: bestsellers first, and last those that came through live writes. */
export function* byPopularity(ranker: Ranker, allowed: ItemSet, done: Pick<ItemSet, "has">): Generator<number> {
  for (let read = 0, count = 256; ; read = count, count *= 8) {
    const items = ranker.byPopularity.first(allowed, count);
    for (let rank = read; rank < items.length; rank++) if (!done.has(items[rank])) yield items[rank];
    if (items.length < count) return;
  }
}

/** The other linked items, then the rest. */
function* afterPool({ ranker, user }: RankingContext, pool: number[], rules: Eligibility): Generator<number> {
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
  const rest = afterPool(context, items, rules);
  for (let rank = 0; ; rank++) {
    const item: number | undefined = rank < items.length ? items[rank] : rest.next().value;
    if (item === undefined) break;
    const score = rank < items.length ? scores[rank] : ((scores.at(-1) ?? 1) * (items.length + 1)) / (rank + 2);
    const rating = context.rate(item);
    if (rating < context.ranker.model.middle) disliked.push({ item, score: score - 1, rating });
    else yield { item, score, rating };
  }
  yield* disliked;
}
