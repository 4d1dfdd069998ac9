import type { Hit } from "../domains/nearest.js";
import type { Profile } from "../users/profile.js";
import type { Query } from "./query.js";

/** What a way of searching is asked for. */
export interface Asking {
  query: Query;
  allowed: Uint8Array;
  /** The offset and the limit together. */
  wanted: number;
  profile?: Profile;
}

export function byScore(a: Hit, b: Hit): number {
  return b.score - a.score || a.item - b.item;
}

/** A list that is filled tier by tier. No tier depends on how many hits are wanted, so pages never repeat or skip. */
export class Listing {
  readonly hits: Hit[] = [];
  private readonly listed = new Set<number>();

  constructor(private readonly wanted: number) {}

  get full(): boolean {
    return this.hits.length >= this.wanted;
  }

  /** Appends those of a sorted tier that are new, lowering their scores if they would pass an earlier hit's. */
  append(tier: readonly Hit[]): void {
    let shift: number | undefined;
    for (const { item, score, domain } of tier) {
      if (this.full) return;
      if (this.listed.has(item)) continue;
      const last = this.hits.at(-1)?.score ?? Number.POSITIVE_INFINITY;
      shift ??= Math.min(0, last - score);
      this.listed.add(item);
      this.hits.push({ item, score: Math.min(last, score + shift), domain });
    }
  }
}
