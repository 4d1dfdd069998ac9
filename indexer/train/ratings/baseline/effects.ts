import { type Shrinkage, solveEffects } from "../../../../plugin/ratings/effects.js";
import type { Ratings } from "./ratings.js";

const SWEEPS = 3;

/** A row for each user and each item: an effect for each target, then the number of reviews. */
export interface Effects {
  user: Float32Array;
  item: Float32Array;
}

/** The column with −1 in all other rows. */
function only(column: Int32Array, rows: Int32Array): Int32Array {
  const kept = new Int32Array(column.length).fill(-1);
  for (let index = 0; index < rows.length; index++) kept[rows[index]] = column[rows[index]];
  return kept;
}

/**
 * Fits the targets of these rows under any shrinkage, by alternating least squares. Users are solved last, so folding
 * one in later gives the same effects.
 */
export function effectsFitter(
  ratings: Ratings,
  rows: Int32Array,
  targets: Float32Array,
): (shrinkage: Shrinkage) => Effects {
  const [user, item] = [only(ratings.user, rows), only(ratings.item, rows)];
  return (shrinkage) => {
    const stride = shrinkage.user.length + 1;
    const users = { of: user, effects: new Float32Array(ratings.users * stride) };
    const items = { of: item, effects: new Float32Array(ratings.items * stride) };
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      solveEffects(items, shrinkage.item, users, targets);
      solveEffects(users, shrinkage.user, items, targets);
    }
    return { user: users.effects, item: items.effects };
  };
}
