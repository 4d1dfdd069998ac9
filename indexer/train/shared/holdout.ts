// The two ways to hide rows from a recommender. Training and `evaluate` both split with these.

import { type RowGroups, rowsOf } from "../../../plugin/numeric/groups.js";
import type { Random } from "../../numeric/random.js";

/**
 * Leave-last-out: gives a 1 in `hidden` to the latest row of each of these users that has none yet, unless it is their
 * only one. Returns those rows by user. `histories` has each user's rows, oldest first.
 */
export function hideLast(
  histories: RowGroups,
  time: ArrayLike<number>,
  users: Iterable<number>,
  random: Random,
  hidden: Uint8Array,
): Map<number, number> {
  const picked = new Map<number, number>();
  for (const user of users) {
    const rows = rowsOf(histories, user).filter((row) => !hidden[row]);
    if (rows.length < 2) continue;
    const last = rows[rows.length - 1];
    // Any one of several at one time: an export sorted by item would otherwise always hide the item that sorts last.
    const latest = rows.filter((row) => row === last || time[row] === time[last]);
    const row = latest[Math.floor(random() * latest.length)];
    hidden[row] = 1;
    picked.set(user, row);
  }
  return picked;
}

/** The time at which the latest `share` of the dated rows start. Infinite where there are none. */
export function cutOffOf(time: Float32Array | Float64Array, share: number): number {
  // NaN sorts last.
  const dates = time.toSorted();
  let dated = dates.length;
  while (dated > 0 && Number.isNaN(dates[dated - 1])) dated--;
  return dated > 0 ? dates[Math.floor((1 - share) * dated)] : Number.POSITIVE_INFINITY;
}

/** A date cut-off: a 1 for each row in the latest `share` of the dated ones. */
export function hideLatest(time: Float32Array | Float64Array, share: number): Uint8Array {
  const cutOff = cutOffOf(time, share);
  return new Uint8Array(time.length).map((_, row) => Number(time[row] >= cutOff));
}
