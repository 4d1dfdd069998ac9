import { Table } from "../generation/table.js";
import type { ArraySpec } from "../wasm/load.js";
import type { Shrinkage } from "./effects.js";
import type { Factor } from "./factors.js";
import { FEATURES } from "./kernel-constants.js";
import type { Expectation } from "./review-features.js";
import type { RatingScaler } from "./scaler.js";
import type { Regression } from "./transrev/regressor.js";
import type { NgramOptions } from "./transrev/words.js";

/** The items most often reviewed with item i are `items[starts[i]]` up to `items[starts[i + 1]]`. */
export interface CoReviewed {
  starts: Int32Array;
  items: Int32Array;
  strengths: Uint16Array;
}

export interface ItemSide {
  /**
   * By item: e_i, b_i, an effect for each mark, the number of reviews.
   * A taste is such a row, with −e_u and b_u, and then p_u for each factor.
   */
  effects: Float32Array;
  coReviewed: CoReviewed;
  /** By item: the mean bias of the items that are reviewed with it. */
  company: Float32Array;
  factors: Factor[];
}

/** All that predicts a rating, given a profile. */
export interface Predictive {
  standard: RatingScaler;
  regression: Regression;
  items: ItemSide;
  /** Absent where validation did not support one. */
  blend?: Blend;
}

/** Adds what it takes to read a new review. */
export interface RatingModel extends Predictive {
  cutting: NgramOptions;
  sentimentCutting: NgramOptions;
  expectations: Expectation[];
  shrinkage: Shrinkage;
}

export const RATING_MODEL = new Table<RatingModel>("rating-model", "no user data");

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
} = NO_BLEND): Record<keyof Blend, Float32Array> & { features: ArraySpec<Float32Array> } {
  return { low, high, centre, weights, features: [Float32Array, FEATURES] };
}
