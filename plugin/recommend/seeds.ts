// Turns a history and a cart into what the ranking features read. Training and serving both go through it, so it uses
// only what a stored history holds: items, types, ratings and times.

import { DAY_MS } from "../rows/time.js";
import { type History, INTERACTION } from "../users/history.js";
import type { ItemLinks, ItemModel, ListName } from "./model.js";

/** How many entries of a history have their links followed, and how many of those may be views. */
export const MOST_SEEDS = 40;
const MOST_VIEWS = 24;
/** How many entries of a history are read at all. */
export const MOST_ENTRIES = 1_200;
/** A longer pause starts a new visit. */
export const VISIT_GAP_MS = 30 * 60_000;
/** A disliked item still tells what kind of thing somebody shops for. */
const DISLIKED_WEIGHT = 0.25;

const RECENCY = Float64Array.from({ length: MOST_ENTRIES }, (_, steps) => 0.7 ** steps);

/** 0.7 to the power of `steps`. */
export function recency(steps: number): number {
  return RECENCY[steps];
}

export interface HistoryEntry {
  item: number;
  /** A value of `INTERACTION`, or −1 in a shop that has only one kind of row. */
  type: number;
  /** 1, or less for a disliked item. */
  liking: number;
  /** How many entries and how many visits are later, and by how many days the latest is. NaN in a shop without times. */
  steps: number;
  visits: number;
  age: number;
}

/** An entry whose links are followed. */
export interface SeedItem extends HistoryEntry {
  /** Its weight in picking candidates and reasons. */
  weight: number;
  /** The item, too new for the model, that this known one stands in for. */
  standsFor?: number;
}

export interface Seeds {
  list: ListName;
  /** The history, the latest first. */
  entries: HistoryEntry[];
  /** The latest of them, or else the cart's items. */
  seeds: SeedItem[];
  /** The day of the latest entry, and never later than the model's today. */
  day: number;
  /** How many entries are later than all that the model learned from. */
  live: number;
}

/** The seed items with their links, and the trend of their latest day. */
export interface UserFeatures extends Seeds {
  links: (ItemLinks | undefined)[];
  trend: ItemLinks | undefined;
}

function dayOf(time: number, now: number): number {
  return Math.floor((Number.isNaN(time) ? now : Math.min(time, now)) / DAY_MS);
}

/** Entries without a time are of now at the end of a history, and long past where a dated one follows. */
function readHistory({ items, types, ratings, times }: History, model: ItemModel): Omit<Seeds, "list" | "seeds"> {
  const { now, middle, typeOf } = model;
  const day = dayOf(items.length > 0 ? times[items.length - 1] : now, now);
  let disliked: Set<number> | undefined;
  for (let index = 0; index < items.length; index++)
    if (ratings[index] < middle) disliked = (disliked ?? new Set<number>()).add(items[index]);
  const entries: HistoryEntry[] = [];
  let live = 0;
  let isPast = false;
  let age = now > 0 ? 0 : Number.NaN;
  let visits = age;
  for (let index = items.length - 1; index >= 0 && entries.length < MOST_ENTRIES; index--) {
    const item = items[index];
    const time = times[index];
    if (now > 0) {
      if (!Number.isNaN(time)) age = Math.max(0, day - dayOf(time, now));
      else if (isPast) age += 365;
      const later = index + 1 < items.length ? times[index + 1] : time;
      const isSameVisit = Number.isNaN(later) ? !(time <= now) : later - time <= VISIT_GAP_MS;
      if (!isSameVisit) visits++;
      isPast ||= time <= now;
      if (!isPast) live++;
    }
    const liking = disliked?.has(item) ? DISLIKED_WEIGHT : 1;
    entries.push({ item, type: typeOf[types[index]], liking, steps: entries.length, visits, age });
  }
  return { entries, day, live };
}

/** What comes next after this history. */
export function seedsOf(history: History, model: ItemModel): Seeds {
  const { entries, day, live } = readHistory(history, model);
  const seeds: SeedItem[] = [];
  for (let index = 0, views = 0; index < entries.length && seeds.length < MOST_SEEDS; index++) {
    const { item, type, liking, steps, visits, age } = entries[index];
    if (type === INTERACTION.view && views++ >= MOST_VIEWS) continue;
    const weight =
      liking * (0.4 * recency(steps) + 0.4 / (1 + (age >= 0 ? age / 30 : steps / 2)) + 0.2 / (1 + steps / 16));
    seeds.push({ item, type, liking, steps, visits, age, weight });
  }
  return { list: "next", entries, seeds, day, live };
}

/** What completes this cart. Its order says nothing. The history only tells what was bought before. */
export function cartSeedsOf(cart: readonly number[], history: History, model: ItemModel): Seeds {
  const seeds = cart
    .slice(-MOST_SEEDS)
    .map((item) => ({ item, type: -1, liking: 1, steps: 0, visits: Number.NaN, age: Number.NaN, weight: 1 }));
  const { entries, live } = readHistory(history, model);
  return { list: "cart", entries, seeds, day: dayOf(model.now, model.now), live };
}
