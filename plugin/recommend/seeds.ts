import { DAY_MS } from "../rows/time.js";
import type { Scale } from "../stores/contract/manifest.js";
import type { History } from "../users/history.js";
import { MOST_SEEDS } from "./kernel-constants.js";
import type { ItemLinks, RankingModel } from "./model.js";

/** A disliked item still tells what kind of thing somebody shops for. */
const DISLIKED_WEIGHT = 0.25;

/** An item of the history, whose links are followed. */
export interface SeedItem {
  item: number;
  disliked: boolean;
  /** Its weight in picking candidates and reasons. */
  pull: number;
  /** Its weight by place in the history, by age, as part of the latest visit, and regardless. */
  weights: number[];
}

/** What ranking takes from a history. */
export interface Seeds {
  /** The latest first. */
  anchors: SeedItem[];
  /** The day of the latest entry. */
  day: number;
  /** Every item of the history. */
  seen: ArrayLike<number>;
  /** How many anchors are of that day. */
  visit: number;
}

/** An outline with the rows that it names. */
export interface UserFeatures extends Seeds {
  /** Those of each anchor. */
  links: (ItemLinks | undefined)[];
  trend: ItemLinks | undefined;
}

/** A rating below this is a dislike. */
export function midScale(scale: Scale | undefined): number {
  return scale ? (scale.min + scale.max) / 2 : Number.NEGATIVE_INFINITY;
}

/**
 * No entry is later than the model's today. Entries without a time are of today at the end of a history, and long
 * past where a dated one follows.
 */
export function seedsOf({ items, ratings, times }: Omit<History, "types">, model: RankingModel, middle: number): Seeds {
  const { today, bestsellers } = model;
  const dayAt = (index: number): number => Math.min(today, Math.floor(times[index] / DAY_MS));
  const latest = dayAt(items.length - 1);
  const day = Number.isNaN(latest) ? today : latest;
  const anchors: SeedItem[] = [];
  let visit = 0;
  let age = 0;
  let fading = 1;
  for (let index = items.length - 1; index >= 0 && anchors.length < MOST_SEEDS; index--) {
    if (!Number.isNaN(times[index])) age = Math.max(0, day - dayAt(index));
    else if (age > 0 || !Number.isNaN(latest)) age += 365;
    if (items[index] < 0 || items[index] >= bestsellers.length) continue;
    const disliked = ratings[index] < middle;
    const liking = disliked ? DISLIKED_WEIGHT : 1;
    const byPlace = liking * fading;
    const byAge = liking / (1 + age / 30);
    const regardless = liking / (1 + anchors.length / 16);
    const pull = 0.4 * byPlace + 0.4 * byAge + 0.2 * regardless;
    anchors.push({ item: items[index], disliked, pull, weights: [byPlace, byAge, age ? 0 : liking, regardless] });
    if (age === 0) visit++;
    fading *= 0.7;
  }
  return { anchors, day, seen: items, visit };
}
