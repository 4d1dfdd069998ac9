import { DAY_MS } from "../rows/time.js";
import type { Scale } from "../stores/contract/manifest.js";
import type { History } from "../users/history.js";
import type { ItemLinks, ItemModel } from "./model.js";

/** How many items of a history are followed: the latest that the model knows. */
export const MOST_SEEDS = 32;
/** A disliked item still tells what kind of thing somebody shops for. */
const DISLIKED_WEIGHT = 0.25;

/** An item of the history, whose links are followed. */
export interface SeedItem {
  item: number;
  /** 1, or less for a disliked item. */
  liking: number;
  /** How many seed items are later, and how many days before the latest entry it is. */
  steps: number;
  age: number;
  /** Its weight in picking candidates and reasons. */
  weight: number;
}

/** What ranking takes from a history. */
export interface Seeds {
  /** The latest first. */
  seeds: SeedItem[];
  /** The day of the latest entry. */
  day: number;
  /** Every item of the history. */
  seen: ArrayLike<number>;
}

/** The seed items with their links, and the trend of their latest day. */
export interface UserFeatures extends Seeds {
  /** Those of each seed. */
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
export function seedsOf({ items, ratings, times }: Omit<History, "types">, model: ItemModel, middle: number): Seeds {
  const { today, bestsellers } = model;
  const dayAt = (index: number): number => Math.min(today, Math.floor(times[index] / DAY_MS));
  const latest = dayAt(items.length - 1);
  const day = Number.isNaN(latest) ? today : latest;
  const seeds: SeedItem[] = [];
  let age = 0;
  for (let index = items.length - 1; index >= 0 && seeds.length < MOST_SEEDS; index--) {
    if (!Number.isNaN(times[index])) age = Math.max(0, day - dayAt(index));
    else if (age > 0 || !Number.isNaN(latest)) age += 365;
    if (items[index] < 0 || items[index] >= bestsellers.length) continue;
    const [liking, steps] = [ratings[index] < middle ? DISLIKED_WEIGHT : 1, seeds.length];
    const weight = liking * (0.4 * 0.7 ** steps + 0.4 / (1 + age / 30) + 0.2 / (1 + steps / 16));
    seeds.push({ item: items[index], liking, steps, age, weight });
  }
  return { seeds, day, seen: items };
}
