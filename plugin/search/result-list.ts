import type { Hit } from "../domains/spaces.js";
import type { ItemSet } from "../numeric/item-set.js";
import type { Query } from "./query.js";

/** How well each item suits a user, with mean 0 and deviation 1 over the items. */
export type Affinity = (items: readonly number[]) => Promise<ArrayLike<number>>;

/** What a call asks of the ranking. */
export interface SearchContext {
  query: Query;
  allowed: ItemSet;
  /** The offset and the limit together. */
  wanted: number;
  /** Absent when the call names no user. */
  affinity?: Affinity;
}

export function byScore(a: Hit, b: Hit): number {
  return b.score - a.score || a.item - b.item;
}

/** A list that is filled tier by tier. No tier depends on how many hits are wanted, so pages never repeat or skip. */
export class ResultList {
  readonly hits: Hit[] = [];
  private readonly listed = new Set<number>();

  /** Appends those of a sorted tier that are new, lowering their scores if they would pass an earlier hit's. */
  append(tier: readonly Hit[], upTo = Number.POSITIVE_INFINITY): void {
    const { hits, listed } = this;
    let last = hits.at(-1)?.score ?? Number.POSITIVE_INFINITY;
    let shift: number | undefined;
    for (const { item, score, domain } of tier) {
      if (hits.length >= upTo) return;
      if (listed.size === listed.add(item).size) continue;
      shift ??= Math.min(0, last - score);
      last = Math.min(last, score + shift);
      hits.push({ item, score: last, domain });
    }
  }
}

/** Affinity moves an item by at most this many standard deviations, so that it settles near ties and never outweighs the words. */
const MAX_DEVIATIONS = 2.5;

/** Adds `strength` for each deviation by which an item suits the profile better than the other hits. */
export async function personalise(affinity: Affinity, hits: Hit[], strength: number): Promise<void> {
  const items = hits.map(({ item }) => item);
  const suits = await affinity(items);
  hits.forEach((hit, index) => {
    hit.score += strength * Math.max(-MAX_DEVIATIONS, Math.min(MAX_DEVIATIONS, suits[index]));
  });
}
