import { Table } from "../generation/tables.js";
import type { Regression } from "../transrev/regressor.js";
import type { Cutting } from "../transrev/terms.js";
import type { Blend } from "./blend.js";
import type { Shrinkage } from "./effects.js";
import type { Factor } from "./factors.js";
import type { Expectation } from "./marks.js";
import type { Standard } from "./standard.js";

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
  standard: Standard;
  regression: Regression;
  items: ItemSide;
  /** Absent where validation did not support one. */
  blend?: Blend;
}

/** Adds what it takes to read a new review. */
export interface RatingModel extends Predictive {
  cutting: Cutting;
  sentimentCutting: Cutting;
  expectations: Expectation[];
  shrinkage: Shrinkage;
}

export const RATING_MODEL = new Table<RatingModel>("rating-model");
