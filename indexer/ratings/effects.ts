import { solveSide } from "../../plugin/ratings/effects.js";
import type { Ratings } from "./ratings.js";

const SWEEPS = 4;

export interface Shrinkage {
  user: readonly number[];
  item: readonly number[];
}

/** One row for each user and each item, as wide as the signals. */
export interface Effects {
  user: Float32Array;
  item: Float32Array;
}

/** Alternating least squares. Users are solved last, so folding one in later gives the same effects. */
export function fitEffects(ratings: Ratings, rows: Int32Array, signals: Float32Array, shrinkage: Shrinkage): Effects {
  const users = { size: ratings.users, of: ratings.user, shrinkage: shrinkage.user };
  const items = { size: ratings.items, of: ratings.item, shrinkage: shrinkage.item };
  const user = new Float32Array(users.size * shrinkage.user.length);
  const item = new Float32Array(items.size * shrinkage.item.length);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    solveSide(items, { of: users.of, effects: user }, signals, rows, item);
    solveSide(users, { of: items.of, effects: item }, signals, rows, user);
  }
  return { user, item };
}
