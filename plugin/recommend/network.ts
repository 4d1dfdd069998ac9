import { INPUT_BITS, UNITS } from "./kernel-constants.js";

/** The most rows that the network takes at once. */
export const MOST_ROWS = 256;

/** As they are stored: `UNITS` weights for each feature by its name, and the weight of each unit in the score. */
export interface NetworkWeights {
  inputs: Record<string, Float32Array>;
  output: Float32Array;
}

/** The largest input or weight of 16 bits. */
const LARGEST = 2 ** 15 - 1;

/**
 * The weights as network.as.ts reads them, for an even number of inputs with these names: for each pair of inputs, for
 * each unit, two whole numbers. Each unit is scaled as far up as its sum surely fits 32 bits, and the output undoes that.
 */
export function packWeights(
  { inputs, output }: NetworkWeights,
  names: readonly string[],
): { weights: Int16Array; output: Float32Array } {
  const packed = { weights: new Int16Array(names.length * UNITS), output: new Float32Array(UNITS) };
  for (let unit = 0; unit < UNITS; unit++) {
    const own = names.map((name) => inputs[name]?.[unit] ?? 0);
    const sizes = own.map(Math.abs);
    // The margin is for the weights' rounding.
    const room = Math.min(LARGEST / Math.max(...sizes), (2 * LARGEST - names.length) / sizes.reduce((a, b) => a + b));
    const scale = 2 ** Math.min(30, Math.floor(Math.log2(room)));
    for (const [at, weight] of own.entries())
      packed.weights[2 * ((at >> 1) * UNITS + unit) + (at & 1)] = Math.round(scale * weight);
    packed.output[unit] = (output[unit] ?? 0) / scale / 2 ** INPUT_BITS;
  }
  return packed;
}

/** Turns scores into chances that sum to 1, in place. */
export function softmax(scores: Float32Array): Float32Array {
  let best = Number.NEGATIVE_INFINITY;
  let total = 0;
  for (let index = 0; index < scores.length; index++) if (scores[index] > best) best = scores[index];
  for (let index = 0; index < scores.length; index++) {
    scores[index] = Math.exp(scores[index] - best);
    total += scores[index];
  }
  for (let index = 0; index < scores.length; index++) scores[index] /= total;
  return scores;
}
