import type { Regressor } from "../../plugin/transrev/regressor.js";
import { writeSignals } from "../../plugin/transrev/signals.js";
import { type Effects, fitEffects, type Shrinkage } from "../ratings/effects.js";
import type { Predict } from "../ratings/ratings.js";
import { shared } from "../ratings/ratings.js";
import type { Objective } from "./descent.js";
import { type Examples, tokensAt } from "./examples.js";

/** By review: h, and what g(h) leaves of the rating. Only the given rows are filled. */
export function signalsOf(examples: Examples, rows: Int32Array, regressor: Regressor): Float32Array {
  const width = regressor.h.length + 1;
  const signals = shared(Float32Array, examples.user.length * width);
  for (const row of rows) {
    regressor.embed(tokensAt(examples, row));
    writeSignals(regressor, examples.rating[row], signals, row * width);
  }
  return signals;
}

/** With the words fixed the loss is quadratic in e and b, and its minimum shrinks e by μ / λ and b by μ. */
export function shrinkageOf({ dimensions, lambda, userMu, itemMu }: Objective): Shrinkage {
  const [user, item] = [userMu, itemMu].map((mu) => [...Array(dimensions).fill(mu / lambda), mu]);
  return { user, item };
}

/** g(e_i − e_u) */
export function predictorOf(regressor: Regressor, effects: Effects): Predict {
  const width = regressor.h.length + 1;
  const guest = new Float32Array(width);
  return (user, item) =>
    regressor.predict(user < 0 ? guest : effects.user, Math.max(0, user) * width, effects.item, item * width);
}

/** Replaces the noisy users and items that SGD leaves with the exact ones for its words. */
export function settle(examples: Examples, rows: Int32Array, regressor: Regressor, objective: Objective): Predict {
  const inOrder = rows.toSorted();
  return predictorOf(
    regressor,
    fitEffects(examples, inOrder, signalsOf(examples, inOrder, regressor), shrinkageOf(objective)),
  );
}
