import { type Shrinkage, solveSide, totalsOf } from "../../plugin/ratings/effects.js";
import { picked } from "../groups.js";
import type { Ratings } from "./ratings.js";

const SWEEPS = 3;

/** A row for each user and each item: an effect for each signal, then the number of reviews. */
export interface Effects {
  user: Float32Array;
  item: Float32Array;
}

/**
 * Fits these rows of `width` signals under any shrinkage, by alternating least squares. Users are solved last, so
 * folding one in later gives the same effects.
 */
export function effectsFitter(
  ratings: Ratings,
  rows: Int32Array,
  signals: Float32Array,
  width: number,
): (shrinkage: Shrinkage) => Effects {
  const [user, item] = [picked(ratings.user, rows), picked(ratings.item, rows)];
  const userTotals = totalsOf(user, ratings.users, signals, width, rows);
  const itemTotals = totalsOf(item, ratings.items, signals, width, rows);
  return (shrinkage) => {
    const users = { of: user, effects: new Float32Array(userTotals.length) };
    const items = { of: item, effects: new Float32Array(itemTotals.length) };
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      items.effects.set(itemTotals);
      solveSide(items, shrinkage.item, sweep > 0 ? users : undefined);
      users.effects.set(userTotals);
      solveSide(users, shrinkage.user, items);
    }
    return { user: users.effects, item: items.effects };
  };
}

export function fitEffects(ratings: Ratings, rows: Int32Array, signals: Float32Array, shrinkage: Shrinkage): Effects {
  return effectsFitter(ratings, rows, signals, shrinkage.user.length)(shrinkage);
}
