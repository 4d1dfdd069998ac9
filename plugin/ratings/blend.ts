import { loadKernel, reserve } from "../kernels/load.js";

/** The first is the constant 1, so that the quadratic form holds the linear terms too. */
export const FEATURES = 16;

/** The exports of `assembly/blend.ts`. */
export interface BlendKernel {
  quadratic(): number;
  addGram(columns: number, count: number, bytes: number, sums: number): void;
}

/** What is added to TransRev's rating: a polynomial of degree two in the features. */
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
  reserve(kernel.memory, 4 * FEATURES * (4 + FEATURES));
  const floats = new Float32Array(kernel.memory.buffer);
  floats.set([...low, ...high, ...centre, ...weights], FEATURES);
  return { features: floats.subarray(0, FEATURES), correction: kernel.quadratic };
}
