// Writes a row of features for each candidate, in the order of `featureNames`. Only this module knows their columns.

import { PAIR_FEATURES, REPEAT_FEATURES, TYPE_WEIGHTINGS, USER_FEATURES, WEIGHTINGS } from "./features.js";
import type { RankingKernel } from "./kernel.js";
import { CHANNELS, Channel } from "./kernel-constants.js";
import type { ItemModel } from "./model.js";
import type { UserFeatures } from "./seeds.js";

const [WHOLE, HALF] = [Object.keys(WEIGHTINGS).length, Object.keys(TYPE_WEIGHTINGS).length];

/** The name of each column in a candidate's row. Stored weights carry these names. */
export function featureNames({ features }: ItemModel): string[] {
  const channels = Array.from({ length: CHANNELS }, (_, channel) => channel);
  const firstHalf = channels.slice(0, CHANNELS / 2);
  const sums = (weightings: object, used: number[]): string[] =>
    Object.keys(weightings).flatMap((name) => used.map((channel) => `links.${Channel[channel]}.${name}`));
  const named = (kind: string, declared: object): string[] => Object.keys(declared).map((name) => `${kind}.${name}`);
  return [
    ...sums(WEIGHTINGS, channels),
    ...sums(TYPE_WEIGHTINGS, firstHalf),
    ...named("trend", firstHalf),
    ...named("repeat", REPEAT_FEATURES),
    ...named("item", features),
    ...named("pair", PAIR_FEATURES),
    ...named("user", USER_FEATURES),
    "bias",
  ];
}

/** Writes the rows of up to `MOST_ROWS` distinct items over those of the call before, and returns them. */
export type RowWriter = (user: UserFeatures, items: ArrayLike<number>) => Float32Array;

/** A feature that no network reads in this shop is not worked out. */
export function rowWriter(kernel: RankingKernel, model: ItemModel, isRead: (name: string) => boolean): RowWriter {
  const names = featureNames(model);
  const { length: width } = names;
  function placed<Feature>(kind: string, declared: Record<string, Feature>): { column: number; feature: Feature }[] {
    return Object.entries(declared)
      .map(([name, feature]) => ({ column: names.indexOf(`${kind}.${name}`), feature }))
      .filter(({ column }) => isRead(names[column]));
  }
  const repeats = placed("repeat", REPEAT_FEATURES);
  const pairs = placed("pair", PAIR_FEATURES);
  const users = placed("user", USER_FEATURES);
  const trendColumn = names.indexOf("trend.0");
  const [itemColumn, itemWidth] = [
    names.findIndex((name) => name.startsWith("item.")),
    Object.keys(model.features).length,
  ];
  const { run, arrays } = kernel;
  const { rows, rowOf, rowItems, template } = arrays;
  template[names.indexOf("bias")] = 1;

  return (user, items) => {
    const [count, trend] = [items.length, user.seeds.length];
    kernel.load(user);
    rowItems.set(items);
    for (const { column, feature } of users) template[column] = feature(user, model);
    run.startRows(count, width, itemColumn, itemWidth);
    for (let source = 0; source < trend; source++) run.gather(source, 0, WHOLE, HALF, WHOLE + HALF);
    run.gather(trend, trendColumn, 0, 1, WHOLE + HALF);
    for (const entry of user.entries) {
      if (!rowOf[entry.item]) continue;
      const first = (rowOf[entry.item] - rows.byteOffset) / 4;
      for (const { column, feature } of repeats) rows[first + column] += feature(entry, user.entries);
    }
    for (const { column, feature } of pairs) {
      const featureOf = feature(user, model);
      for (let row = 0; row < count; row++) rows[row * width + column] = featureOf(rowItems[row]);
    }
    run.finishRows(count, width);
    return rows.subarray(0, count * width);
  };
}
