// Cuts a page from a list's order, under the shop's overrides: first `boost`, then `maxPer`, then `pin`. None of them
// depends on the page that is asked for, so pages never repeat or skip an item.

import type { Filter } from "../api/filter.js";
import type { Boost, Pin } from "../api/merchandising.js";
import type { Catalogue } from "../catalogue/catalogue.js";
import { TimeSlice, yieldToEventLoop } from "../common/async.js";
import type { AttributeValue } from "../rows/attributes.js";

/** Boosts reorder this many items at the head of a list. */
const BOOSTED_HEAD = 1_000;
/** With more boosts than this, other calls get a turn before each one's filter. */
const BOOSTS_AT_ONCE = 4;

interface Scored {
  item: number;
  score: number;
}

export interface PageCall {
  filter?: Filter;
  allow?: string[];
  exclude?: string[];
  boost?: Boost[];
  pin?: Pin[];
  maxPer?: Record<string, number>;
  offset?: number;
  limit: number;
}

/** How much of its order a list must work out for this page, `maxPer` aside. */
export function depthOf({ boost, pin = [], offset = 0, limit }: PageCall): number {
  return Math.max(boost?.length ? BOOSTED_HEAD : 0, offset + limit + pin.length);
}

/** The pins of the items that pass the call's rules, by position. An item that is pinned twice takes the earlier. */
export async function pinsOf(catalogue: Catalogue, call: PageCall): Promise<{ item: number; position: number }[]> {
  if (!call.pin?.length) return [];
  const allowed = await catalogue.passing(call);
  return call.pin
    .map(({ id, position }) => ({ item: catalogue.numberOf(id), position }))
    .sort((a, b) => a.position - b.position)
    .filter(({ item }, at, pins) => allowed.has(item) && at === pins.findIndex((pin) => pin.item === item));
}

/**
 * Sorts the head by rank divided by weight, which means the same in every list, whatever its scores measure. The
 * scores stay at their positions, so that they still fall.
 */
async function boosted<Entry extends Scored>(catalogue: Catalogue, head: Entry[], boosts: Boost[]): Promise<Entry[]> {
  const weights = head.map(() => 1);
  for (const { filter, weight } of boosts) {
    if (boosts.length > BOOSTS_AT_ONCE) await yieldToEventLoop();
    const passing = await catalogue.passing({ filter });
    for (const [at, { item }] of head.entries())
      if (passing.has(item)) weights[at] = Math.min(Number.MAX_VALUE, weights[at] * weight);
  }
  return [...head.keys()]
    .sort((a, b) => weights[b] / (b + 1) - weights[a] / (a + 1) || weights[b] - weights[a])
    .map((from, to) => ({ ...head[from], score: head[to].score }));
}

/**
 * The `maxPer` rule, as a function that admits items one by one while each of their values has room. An item
 * without the attribute always has room.
 */
async function quota(catalogue: Catalogue, maxPer: Record<string, number>): Promise<(item: number) => boolean> {
  const rules = await Promise.all(
    Object.entries(maxPer).map(async ([attribute, most]) => ({
      most,
      valuesOf: await catalogue.valuesOf(attribute),
      used: new Map<AttributeValue, number>(),
    })),
  );
  return (item) => {
    if (rules.some(({ most, valuesOf, used }) => valuesOf(item).some((value) => used.get(value) === most)))
      return false;
    for (const { valuesOf, used } of rules) {
      for (const value of valuesOf(item)) used.set(value, (used.get(value) ?? 0) + 1);
    }
    return true;
  };
}

async function withBoosts<Entry extends Scored>(
  catalogue: Catalogue,
  order: Iterable<Entry>,
  boosts: Boost[],
): Promise<Iterable<Entry>> {
  const rest = order[Symbol.iterator]();
  const head: Entry[] = [];
  const pace = new TimeSlice();
  for (let next = rest.next(); !next.done && head.push(next.value) < BOOSTED_HEAD; next = rest.next())
    if (pace.isDue()) await yieldToEventLoop();
  const reordered = await boosted(catalogue, head, boosts);
  function* whole(): Generator<Entry> {
    yield* reordered;
    yield* { [Symbol.iterator]: () => rest };
  }
  return whole();
}

/**
 * Reads `order` only as far as the page needs. `pinned` gives the entry of a pinned item, or nothing where this list
 * must not hold it. A pin takes the score of the item before which it stands, or ends a list that is too short for it.
 */
export async function pageOf<Entry extends Scored>(
  catalogue: Catalogue,
  order: Iterable<Entry>,
  call: PageCall,
  pinned: (item: number) => Omit<Entry, "score"> | undefined,
): Promise<Entry[]> {
  const { boost, maxPer, offset = 0, limit } = call;
  const pins = call.pin ? (await pinsOf(catalogue, call)).filter(({ item }) => pinned(item)) : [];
  const pinnedItems = pins.map(({ item }) => item);
  const admits = maxPer && (await quota(catalogue, maxPer));
  for (const item of pinnedItems) admits?.(item);

  const list: Entry[] = [];
  const placePin = (score: number): number => list.push({ ...pinned(pins.splice(0, 1)[0].item), score } as Entry);
  const pace = new TimeSlice();
  for (const entry of boost?.length ? await withBoosts(catalogue, order, boost) : order) {
    if (pace.isDue()) await yieldToEventLoop();
    if (pinnedItems.includes(entry.item) || (admits && !admits(entry.item))) continue;
    while (pins.length > 0 && pins[0].position <= list.length + 1) placePin(entry.score);
    if (list.push(entry) >= offset + limit) break;
  }
  while (pins.length > 0) placePin(list.at(-1)?.score ?? 0);
  return list.slice(offset, offset + limit);
}
