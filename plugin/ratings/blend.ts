import { loadKernel, reserve } from "../kernels/load.js";
import { MARKS } from "./marks.js";

/** Where each feature stands. The first is the constant 1, so that the quadratic form holds the linear terms too. */
export const FEATURE = {
  /** An effect for each mark, the rating's first, and then how few reviews they rest on. */
  user: 1,
  item: 2 + MARKS,
  company: 3 + 2 * MARKS,
  /** How far above their biases the user rated the items that are reviewed with this one. */
  linkResidual: 4 + 2 * MARKS,
  /** How much evidence that is, from 0 to 1. */
  linkWeight: 5 + 2 * MARKS,
} as const;
export const FEATURES = FEATURE.linkWeight + 1;
/** The floats that the kernel gives a vector of features. */
const PADDED = 16;

/** The exports of `assembly/blend.ts`. */
export interface BlendKernel {
  quadratic(): number;
  addGram(columns: number, count: number, bytes: number, sums: number): void;
}

/** What is added to TransRev and the factors: a polynomial of degree two in the features. */
export interface Blend {
  /** Features are held to the range seen in training, beyond which a polynomial runs wild. */
  low: Float32Array;
  high: Float32Array;
  centre: Float32Array;
  /** The weight of z_i × z_j is at `i × FEATURES + j`. */
  weights: Float32Array;
}

/** Fill `features`, then call `correction`, which overwrites them. */
export function blender({ low, high, centre, weights }: Blend): { features: Float32Array; correction(): number } {
  const kernel = loadKernel<BlendKernel>("blend");
  reserve(kernel.memory, 4 * PADDED * (4 + PADDED));
  const floats = new Float32Array(kernel.memory.buffer);
  const rows = Array.from(low, (_, row) => weights.subarray(row * FEATURES, (row + 1) * FEATURES));
  for (const [place, vector] of [low, high, centre, ...rows].entries()) floats.set(vector, (1 + place) * PADDED);
  return { features: floats.subarray(0, FEATURES), correction: kernel.quadratic };
}
