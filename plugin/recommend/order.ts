import type { RankingContext } from "./context.js";
import type { Eligibility, Ranked } from "./ranker.js";

/** An item as it is listed. Its rating is NaN where there is no rating model. */
export interface Entry {
  item: number;
  score: number;
  rating: number;
}

/** The items outside the pool: other linked ones, then bestsellers, then those that came through live writes. */
function* remainder(
  { ranker, user }: RankingContext,
  pool: Int32Array,
  rules: Eligibility,
): Generator<number, undefined> {
  const done = new Set([...pool, ...Array.from(rules.excluded)]);
  for (const item of ranker.candidates(user, rules)) {
    if (done.has(item)) continue;
    done.add(item);
    yield item;
  }
  const isLeft = (item: number): boolean => rules.allowed[item] === 1 && !done.has(item);
  for (const item of ranker.model.bestsellers) if (isLeft(item)) yield item;
  for (let item = ranker.itemCount; item < rules.allowed.length; item++) if (isLeft(item)) yield item;
}

/**
 * Every item that the rules pass, in one order that no page size changes, worked out only as far as it is read: the
 * pool by its chances, the remainder with chances that fade, and last, below zero, the items predicted to be disliked.
 */
export class Order {
  readonly pool: Ranked;
  private rank = 0;
  private remainder?: Generator<number, undefined>;
  private readonly disliked: Entry[] = [];
  private dislikedListed = 0;

  constructor(
    private readonly context: RankingContext,
    private readonly rules: Eligibility,
  ) {
    this.pool = context.ranker.rank(context.user, rules);
  }

  next(): Entry | undefined {
    for (let entry = this.byChance(); entry; entry = this.byChance()) {
      if (!(entry.rating < this.context.middle)) return entry;
      entry.score -= 1;
      this.disliked.push(entry);
    }
    return this.disliked[this.dislikedListed++];
  }

  private byChance(): Entry | undefined {
    const { items, scores } = this.pool;
    const { rate } = this.context;
    const rank = this.rank++;
    if (rank < items.length) return { item: items[rank], score: scores[rank], rating: rate(items[rank]) };
    this.remainder ??= remainder(this.context, items, this.rules);
    const item = this.remainder.next().value;
    if (item === undefined) return undefined;
    return { item, score: ((scores.at(-1) ?? 1) * (items.length + 1)) / (rank + 2), rating: rate(item) };
  }
}
