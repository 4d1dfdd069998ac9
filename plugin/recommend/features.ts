// Declares the ranking features by name. A feature is a number that is never negative, and the network reads it as
// log₂(1 + x). Features of an item alone are declared where they are computed: indexer/train/recommend/item-features.ts.

import { DAY_MS } from "../rows/time.js";
import { INTERACTION } from "../users/history.js";
import { CHANNELS, Channel, SAMPLED_DAYS } from "./kernel-constants.js";
import type { ItemModel } from "./model.js";
import { type HistoryEntry, recency, type UserFeatures } from "./seeds.js";

type EntryWeight = (entry: HistoryEntry) => number;

/** Ways to weigh the seed items. Each channel of their links is summed under each. */
export const WEIGHTINGS: Record<string, EntryWeight> = {
  latest: ({ liking, steps }) => (steps === 0 ? liking : 0),
  byRecency: ({ liking, steps }) => liking * recency(steps),
  byAge: ({ liking, age }) => liking / (1 + age / 30) || 0,
  latestVisit: ({ liking, visits }) => (visits === 0 ? liking : 0),
  evenly: ({ liking, steps }) => liking / (1 + steps / 16),
};

function ofType(wanted: number): EntryWeight {
  return ({ type, steps }) => (type === wanted ? 1 / (1 + steps / 8) : 0);
}

/** The same for the first half of the channels. With these the network learns what each kind of row says. */
export const TYPE_WEIGHTINGS: Record<string, EntryWeight> = {
  viewed: ofType(INTERACTION.view),
  carted: ofType(INTERACTION.cart),
  bought: ofType(INTERACTION.purchase),
  disliked: ({ liking, steps }) => (liking < 1 ? 1 / (1 + steps / 8) : 0),
};

/** Features of a candidate that is in the history. Each is summed over its entries there. */
export const REPEAT_FEATURES: Record<string, (entry: HistoryEntry, entries: HistoryEntry[]) => number> = {
  count: () => 1,
  latest: ({ steps }) => (steps === 0 ? 1 : 0),
  secondLatest: ({ steps }) => (steps === 1 ? 1 : 0),
  first: ({ steps }, entries) => (steps === entries.length - 1 ? 1 : 0),
  thirdLatest: ({ steps }) => (steps === 2 ? 1 : 0),
  /** Whether it came directly after, or before, an earlier entry of the latest item. */
  afterLatest: ({ steps }, entries) => (entries[steps + 1]?.item === entries[0].item ? 1 : 0),
  beforeLatest: ({ steps }, entries) => (steps > 1 && entries[steps - 1].item === entries[0].item ? 1 : 0),
  bySteps: ({ steps }) => 8 / (1 + steps),
  latestVisit: ({ visits }) => (visits === 0 ? 1 : 0),
  byVisits: ({ visits }) => 4 / (1 + (visits * visits) / 4) || 0,
  byManyVisits: ({ visits }) => 4 / (1 + (visits * visits) / 64) || 0,
  inTenDays: ({ age }) => 4 / (1 + (age * age) / 100) || 0,
  inTwoMonths: ({ age }) => 4 / (1 + (age * age) / 3600) || 0,
  carted: ({ type }) => (type === INTERACTION.cart ? 1 : 0),
  bought: ({ type }) => (type === INTERACTION.purchase ? 1 : 0),
  boughtInVisit: ({ type, visits }) => (type === INTERACTION.purchase && visits === 0 ? 1 : 0),
  disliked: ({ liking }) => (liking < 1 ? 1 : 0),
};

/** The geometric mean of an item feature over the seed items. */
function typical({ seeds }: UserFeatures, feature: Float32Array): number {
  let sum = 0;
  let total = Number.MIN_VALUE;
  for (const { item, weight } of seeds) {
    sum += weight * Math.log(1 + feature[item]);
    total += weight;
  }
  return Math.exp(sum / total) - 1;
}

function distinctItems(entries: HistoryEntry[]): number {
  const items = new Set<number>();
  for (const { item } of entries) items.add(item);
  return items.size;
}

/** Features that are the same for all of a user's candidates. */
export const USER_FEATURES: Record<string, (user: UserFeatures, model: ItemModel) => number> = {
  daysAway: ({ day, live }, { now }) => (live ? 0 : Math.floor(now / DAY_MS) - day),
  live: ({ live }) => live,
  seeds: ({ seeds }) => seeds.length,
  historyLength: ({ entries }) => entries.length,
  historyDays: ({ entries }) => entries.at(-1)?.age || 0,
  visits: ({ entries }) => entries.at(-1)?.visits || 0,
  visitLength: ({ seeds }) => seeds.filter(({ visits }) => visits === 0).length,
  repeatShare: ({ entries }) => 16 * (1 - distinctItems(entries) / entries.length) || 0,
  justReloaded: ({ entries }) => Number(entries[0]?.item === entries[1]?.item),
  /** How many steps back the latest item last stood, or 0. */
  cameBack: ({ entries }) =>
    Math.max(
      0,
      entries.findIndex(({ item }, steps) => steps > 0 && item === entries[0].item),
    ),
  latestEntryRate: ({ seeds }, { features }) => features.entryRate[seeds[0].item],
  latestRepeatRate: ({ seeds }, { features }) => features.repeatRate[seeds[0].item],
  justCarted: ({ entries }) => Number(entries[0]?.type === INTERACTION.cart),
  justBought: ({ entries }) => Number(entries[0]?.type === INTERACTION.purchase),
  latestCount: ({ seeds }, { features }) => features.count[seeds[0].item],
  latestRecent: ({ seeds }, { features }) => features.lastMonth[seeds[0].item],
  typicalCount: (user, { features }) => typical(user, features.count),
  typicalRepeatRate: (user, { features }) => typical(user, features.repeatRate),
  typicalHistoryLength: (user, { features }) => typical(user, features.historyLength),
  typicalVisitLength: (user, { features }) => typical(user, features.visitLength),
};

/** Features that count a candidate's rows up to the user's latest day. A row that is `halfAge` days old counts half. */
export const COUNT_FEATURES: Record<string, { halfAge: number; scale: number }> = {
  countInTenDays: { halfAge: 10, scale: 4 },
  countInTwoMonths: { halfAge: 60, scale: 2 },
  countSoFar: { halfAge: 1e6, scale: 1 },
};

type PairFeature = (user: UserFeatures, model: ItemModel) => (item: number) => number;

/** Features of a user and a candidate. The outer function runs once a call, and the inner one for each candidate. */
export const PAIR_FEATURES: Record<string, PairFeature> = {
  ageThen:
    ({ day }, { sampledDays }) =>
    (item) =>
      Math.max(0, day - sampledDays[item * SAMPLED_DAYS]) / 10,
  historyLengthGap: (user, { features: { historyLength } }) => {
    const usual = 1 + typical(user, historyLength);
    return (item) => (8 * Math.abs(1 + historyLength[item] - usual)) / (1 + historyLength[item] + usual);
  },
};

/** The names of the features that depend on the user and the candidate, on the item alone, and on the user alone. */
export function featureParts({ features }: ItemModel): Record<"row" | "item" | "user", string[]> {
  const channels = Array.from({ length: CHANNELS }, (_, channel) => channel);
  const firstHalf = channels.slice(0, CHANNELS / 2);
  const sums = (weightings: object, used: number[]): string[] =>
    Object.keys(weightings).flatMap((name) => used.map((channel) => `links.${Channel[channel]}.${name}`));
  const named = (kind: string, declared: object): string[] => Object.keys(declared).map((name) => `${kind}.${name}`);
  return {
    row: [
      ...sums(WEIGHTINGS, channels),
      ...sums(TYPE_WEIGHTINGS, firstHalf),
      ...named("trend", firstHalf),
      ...named("pair", { ...COUNT_FEATURES, ...PAIR_FEATURES }),
      ...named("repeat", REPEAT_FEATURES),
    ],
    item: named("item", features),
    user: [...named("user", USER_FEATURES), "bias"],
  };
}
