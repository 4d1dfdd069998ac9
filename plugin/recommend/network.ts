import type { ArraySpec } from "../wasm/load.js";
import { UNITS } from "./kernel-constants.js";

/** The most rows that the network takes at once. */
export const MOST_ROWS = 256;

/** As they are stored: `UNITS` weights for each feature by its name, and the weight of each unit in the score. */
export interface NetworkWeights {
  inputs: Record<string, Float32Array>;
  output: Float32Array;
}

/** Weights as network.as.ts reads them: only those of the features that the network uses. */
export interface PackedWeights {
  weights: Float32Array;
  columnOffsets: Int32Array;
}

/** For rows with these columns. A feature without weights is not read. */
export function packWeights({ inputs, output }: NetworkWeights, names: readonly string[]): PackedWeights {
  const used = [...names.keys()].filter((column) => inputs[names[column]]);
  const weights = new Float32Array((used.length + 1) * UNITS);
  weights.set(output);
  for (const [index, column] of used.entries()) weights.set(inputs[names[column]], (index + 1) * UNITS);
  return { weights, columnOffsets: Int32Array.from(used, (column) => 4 * column) };
}

type NetworkArrays = Record<"weights" | "rows" | "hidden" | "scores", ArraySpec<Float32Array>> & {
  rowOffsets: Int32Array;
  columnOffsets: ArraySpec<Int32Array>;
};

/** The arrays of network.as.ts, for rows of `width` features. */
export function networkArrays(width: number): NetworkArrays {
  return {
    weights: [Float32Array, (width + 1) * UNITS],
    rows: [Float32Array, (MOST_ROWS + 1) * width],
    hidden: [Float32Array, (MOST_ROWS + 1) * UNITS],
    scores: [Float32Array, MOST_ROWS],
    rowOffsets: new Int32Array(MOST_ROWS + 1).map((_, row) => 4 * row * width),
    columnOffsets: [Int32Array, width + 1],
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
