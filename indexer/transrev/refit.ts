import type { Regression } from "../../plugin/transrev/regressor.js";
import { permutation, seededRandom } from "../random.js";
import { type Effects, fitEffects } from "../ratings/effects.js";
import type { Examples } from "./examples.js";
import { fit, type Settings } from "./fit.js";
import { shrinkageOf, signalsOf } from "./settle.js";

/** TransRev, trained on every review. */
export interface TransRev {
  settings: Required<Settings>;
  regression: Regression;
  /** v_t, back to back. */
  words: Float32Array;
  /** By review: h, then rating − g(h). */
  signals: Float32Array;
  /** [−e_u, b_u] and [e_i, b_i] */
  effects: Effects;
}

export function refit({
  examples,
  settings,
  seed,
}: {
  examples: Examples;
  settings: Settings;
  seed: number;
}): TransRev {
  const training = permutation(examples.user.length, seededRandom(seed));
  const { descent, regressor, settings: used } = fit({ examples, training, held: new Int32Array(), settings, seed });
  const words = new Float32Array(examples.words * settings.dimensions);
  for (let word = 0; word < examples.words; word++)
    words.set(descent.vector(descent.words, word), word * settings.dimensions);
  const rows = training.map((_, row) => row);
  const signals = signalsOf(examples, rows, regressor);
  const effects = fitEffects(examples, rows, signals, shrinkageOf(settings));
  return { settings: used, regression: regressor.regression, words, signals, effects };
}
