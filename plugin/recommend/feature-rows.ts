// Writes the features of a user and their candidates into the kernel. Only this module knows their columns.

import {
  COUNT_FEATURES,
  featureParts,
  PAIR_FEATURES,
  REPEAT_FEATURES,
  TYPE_WEIGHTINGS,
  USER_FEATURES,
  WEIGHTINGS,
} from "./features.js";
import type { RankingKernel } from "./kernel.js";
import type { ItemModel } from "./model.js";
import type { UserFeatures } from "./seeds.js";

const [WHOLE, HALF] = [Object.keys(WEIGHTINGS).length, Object.keys(TYPE_WEIGHTINGS).length];

/** The name of each of the network's inputs. Stored weights carry these names. */
export function featureNames(model: ItemModel): string[] {
  return Object.values(featureParts(model)).flat();
}

/** Gives the kernel the inputs of the first `count` of its `rowItems`, which are distinct. */
export type RowWriter = (user: UserFeatures, count: number) => void;

/** A feature that no network reads in this shop is not worked out. */
export function rowWriter(kernel: RankingKernel, model: ItemModel, isRead: (name: string) => boolean): RowWriter {
  const parts = featureParts(model);
  function placed<Feature>(
    part: string[],
    kind: string,
    declared: Record<string, Feature>,
  ): { column: number; feature: Feature }[] {
    return Object.entries(declared)
      .map(([name, feature]) => ({ column: part.indexOf(`${kind}.${name}`), feature }))
      .filter(({ column }) => isRead(part[column]));
  }
  const repeats = placed(parts.row, "repeat", REPEAT_FEATURES);
  const counts = placed(parts.row, "pair", COUNT_FEATURES);
  const pairs = placed(parts.row, "pair", PAIR_FEATURES);
  const users = placed(parts.user, "user", USER_FEATURES);
  const trendColumn = parts.row.indexOf("trend.0");
  const { run, arrays, stride } = kernel;
  const { rows, rowItems, userFeatures, marks } = arrays;
  const addressOfRow = new Int32Array(marks.buffer, marks.byteOffset, marks.length);
  const firstRow = rows.byteOffset;
  const biasColumn = parts.user.indexOf("bias");

  function writeRepeats({ entries }: UserFeatures): void {
    for (const entry of entries) {
      if (!addressOfRow[entry.item]) continue;
      const first = (addressOfRow[entry.item] - firstRow) >> 2;
      for (const { column, feature } of repeats) rows[first + column] += feature(entry, entries);
    }
  }

  function writeColumn(column: number, count: number, featureOf: (item: number) => number): void {
    for (let row = 0; row < count; row++) rows[row * stride + column] = featureOf(rowItems[row]);
  }

  return (user, count) => {
    const trend = user.seeds.length;
    kernel.load(user);
    for (const { column, feature } of users) userFeatures[column] = feature(user, model);
    userFeatures[biasColumn] = 1;
    run.startRows(count, stride);
    for (let source = 0; source < trend; source++) run.gather(source, 0, WHOLE, HALF, WHOLE + HALF);
    run.gather(trend, trendColumn, 0, 1, WHOLE + HALF);
    writeRepeats(user);
    run.finishRows(count);
    for (const { column, feature } of counts)
      run.countUpTo(count, stride, column, user.day, feature.halfAge, feature.scale);
    for (const { column, feature } of pairs) writeColumn(column, count, feature(user, model));
    run.writeInputs(count);
  };
}
