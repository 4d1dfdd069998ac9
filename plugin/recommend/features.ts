// Declares the ranking features by name. A feature is a number that is never negative, and the network reads it as
// log₂(1 + x). Features of an item alone are declared where they are computed: indexer/train/recommend/item-features.ts.

import { CHANNELS, Channel } from "./kernel-constants.js";
import { type ItemModel, SAMPLED_DAYS } from "./model.js";
import type { SeedItem, UserFeatures } from "./seeds.js";

/** Ways to weigh the seed items. Each channel of their links is summed under each. */
export const WEIGHTINGS: Record<string, (seed: SeedItem) => number> = {
  byRecency: ({ liking, steps }) => liking * 0.7 ** steps,
  byAge: ({ liking, age }) => liking / (1 + age / 30),
  latestDay: ({ liking, age }) => (age === 0 ? liking : 0),
  evenly: ({ liking, steps }) => liking / (1 + steps / 16),
};

/** The geometric mean of an item feature over the seed items. */
function typical({ seeds }: UserFeatures, feature: Float32Array): number {
  let [sum, total] = [0, Number.MIN_VALUE];
  for (const { item, weight } of seeds) {
    sum += weight * Math.log1p(feature[item]);
    total += weight;
  }
  return Math.expm1(sum / total);
}

/** Features that are the same for all of a user's candidates. */
export const USER_FEATURES: Record<string, (user: UserFeatures, model: ItemModel) => number> = {
  daysAway: ({ day }, { today }) => today - day,
  historyLength: ({ seen }) => seen.length,
  visitLength: ({ seeds }) => seeds.filter(({ age }) => age === 0).length,
  typicalReviews: (user, { features }) => typical(user, features.reviews),
  typicalHistoryLength: (user, { features }) => typical(user, features.historyLength),
  typicalVisitLength: (user, { features }) => typical(user, features.visitLength),
};

type PairFeature = (user: UserFeatures, model: ItemModel) => (item: number) => number;

/** An item's reviews up to the user's latest day, where one that is `days` old counts half. */
function reviewsThen(days: number, scale: number): PairFeature {
  return ({ day }, { sampledDays, features: { reviews } }) =>
    (item) => {
      let sum = 0;
      for (let at = item * SAMPLED_DAYS, end = at + SAMPLED_DAYS; at < end && sampledDays[at] <= day; at++) {
        const age = (day - sampledDays[at]) / days;
        sum += 1 / (1 + age * age);
      }
      return scale * sum * Math.max(1, reviews[item] / SAMPLED_DAYS);
    };
}

/** Features of a user and a candidate. The outer function runs once a call, and the inner one for each candidate. */
export const PAIR_FEATURES: Record<string, PairFeature> = {
  reviewsInTenDays: reviewsThen(10, 4),
  reviewsInTwoMonths: reviewsThen(60, 2),
  reviewsSoFar: reviewsThen(Number.POSITIVE_INFINITY, 1),
  ageThen:
    ({ day }, { sampledDays }) =>
    (item) =>
      Math.max(0, day - sampledDays[item * SAMPLED_DAYS]) / 10,
  historyLengthGap: (user, { features: { historyLength } }) => {
    const usual = 1 + typical(user, historyLength);
    return (item) => (8 * Math.abs(1 + historyLength[item] - usual)) / (1 + historyLength[item] + usual);
  },
};

/** The name of each column in a candidate's row. Stored weights carry these names. */
export function featureNames({ features }: ItemModel): string[] {
  const channels = Array.from({ length: CHANNELS }, (_, channel) => channel);
  return [
    ...Object.keys(WEIGHTINGS).flatMap((name) => channels.map((channel) => `links.${Channel[channel]}.${name}`)),
    ...channels.map((channel) => `trend.${channel}`),
    ...Object.keys(features).map((name) => `item.${name}`),
    ...Object.keys(PAIR_FEATURES).map((name) => `pair.${name}`),
    ...Object.keys(USER_FEATURES).map((name) => `user.${name}`),
    "bias",
  ];
}
