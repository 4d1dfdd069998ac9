import type { ArraySpec } from "../wasm/load.js";
import { UNITS } from "./kernel-constants.js";

/** The most rows that the network takes at once. */
export const MOST_ROWS = 128;

/** As they are stored: `UNITS` weights for each feature by its name, and the weight of each unit in the score. */
export interface NetworkWeights {
  inputs: Record<string, Float32Array>;
  output: Float32Array;
}

/** The weights as network.as.ts reads them, for rows with these columns. A feature without weights counts for nothing. */
export function packWeights({ inputs, output }: NetworkWeights, names: readonly string[]): Float32Array {
  const weights = new Float32Array((names.length + 1) * UNITS);
  weights.set(output);
  for (const [column, name] of names.entries()) weights.set(inputs[name] ?? [], (column + 1) * UNITS);
  return weights;
}

/** The arrays of network.as.ts, for rows of `width` features. */
export function networkArrays(
  width: number,
): Record<"weights" | "rows" | "hidden" | "scores", ArraySpec<Float32Array>> {
  return {
    weights: [Float32Array, (width + 1) * UNITS],
    rows: [Float32Array, (MOST_ROWS + 1) * width],
    hidden: [Float32Array, (MOST_ROWS + 1) * UNITS],
    scores: [Float32Array, MOST_ROWS],
  };
}

/** Turns scores into chances that sum to 1, in place. */
export function softmax(scores: Float32Array): Float32Array {
  let [best, total] = [Number.NEGATIVE_INFINITY, 0];
  for (let index = 0; index < scores.length; index++) best = Math.max(best, scores[index]);
  for (let index = 0; index < scores.length; index++) {
    scores[index] = Math.exp(scores[index] - best);
    total += scores[index];
  }
  for (let index = 0; index < scores.length; index++) scores[index] /= total;
  return scores;
}
