import type { Shrinkage } from "../../../../plugin/ratings/effects.js";
import type { Regressor } from "../../../../plugin/ratings/transrev/regressor.js";
import { sharedArray } from "../../../numeric/shared-arrays.js";
import { effectsFitter } from "../baseline/effects.js";
import type { Predict } from "../baseline/ratings.js";
import type { Objective } from "./descent.js";
import { type Examples, tokensAt } from "./examples.js";

/** `width` floats for each review, which start with h and rating − g(h). */
export function targetsOf(examples: Examples, regressor: Regressor, width: number): Float32Array {
  const targets = sharedArray(Float32Array, examples.user.length * width);
  for (let row = 0; row < examples.user.length; row++) {
    regressor.embed(tokensAt(examples, row));
    regressor.writeTargets(examples.rating[row], targets, row * width);
  }
  return targets;
}

/** With the words fixed the loss is quadratic in e and b, and its minimum shrinks e by μ / λ and b by μ. */
export function shrinkageOf({ dimensions, lambda, userMu, itemMu }: Objective): Shrinkage {
  const [user, item] = [userMu, itemMu].map((mu) => [...Array(dimensions).fill(mu / lambda), mu]);
  return { user, item };
}

/** g(e_i − e_u), with the exact users and items for the learned words in place of the noisy ones that SGD leaves. */
export function solveUsersAndItems(
  examples: Examples,
  rows: Int32Array,
  regressor: Regressor,
  objective: Objective,
): Predict {
  const width = objective.dimensions + 1;
  const effects = effectsFitter(examples, rows, targetsOf(examples, regressor, width))(shrinkageOf(objective));
  const { h } = regressor;
  return (user, item) => {
    const sum = (at: number): number =>
      (user < 0 ? 0 : effects.user[user * (width + 1) + at]) + effects.item[item * (width + 1) + at];
    for (let at = 0; at < h.length; at++) h[at] = sum(at);
    return regressor.g() + sum(h.length);
  };
}
