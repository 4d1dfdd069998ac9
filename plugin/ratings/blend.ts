import type { Room } from "../kernels/load.js";
import { FEATURES } from "../kernels/shapes/ratings.js";

/** What is added to TransRev and the factors: a polynomial of degree two in the features. */
export interface Blend {
  /** Features are held to the range seen in training, beyond which a polynomial runs wild. */
  low: Float32Array;
  high: Float32Array;
  centre: Float32Array;
  /** The weight of z_i × z_j, for j ≤ i, is at `i × FEATURES + j`. */
  weights: Float32Array;
}

const ZEROS = new Float32Array(FEATURES);
const NO_BLEND: Blend = { low: ZEROS, high: ZEROS, centre: ZEROS, weights: new Float32Array(FEATURES ** 2) };

/** The arrays of `assembly/ratings/quadratic.ts`. */
export function blendArrays({
  low,
  high,
  centre,
  weights,
} = NO_BLEND): Record<keyof Blend, Float32Array> & { features: Room<Float32Array> } {
  return { low, high, centre, weights, features: [Float32Array, FEATURES] };
}
