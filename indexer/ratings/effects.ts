import { type Shrinkage, solveSide } from "../../plugin/ratings/effects.js";
import type { Ratings } from "./ratings.js";

const SWEEPS = 3;

/** A row for each user and each item: an effect for each signal, then the number of reviews. */
export interface Effects {
  user: Float32Array;
  item: Float32Array;
}

/** Alternating least squares. Users are solved last, so folding one in later gives the same effects. */
export function fitEffects(ratings: Ratings, rows: Int32Array, signals: Float32Array, shrinkage: Shrinkage): Effects {
  const stride = shrinkage.user.length + 1;
  const users = { of: ratings.user, effects: new Float32Array(ratings.users * stride) };
  const items = { of: ratings.item, effects: new Float32Array(ratings.items * stride) };
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    solveSide(items, shrinkage.item, users, signals, rows);
    solveSide(users, shrinkage.user, items, signals, rows);
  }
  return { user: users.effects, item: items.effects };
}
