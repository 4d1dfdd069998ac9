import { ModelTable } from "../generation/model-table.js";
import type { Shrinkage } from "./effects.js";
import type { Factor } from "./factors.js";
import type { Line } from "./review-features.js";
import type { RatingScaler } from "./scaler.js";
import type { Regression } from "./transrev/regressor.js";
import type { NgramOptions } from "./transrev/words.js";

/** The items most often reviewed with item i are `items[starts[i]]` up to `items[starts[i + 1]]`. */
export interface CoReviewed {
  starts: Int32Array;
  items: Int32Array;
  strengths: Uint16Array;
}

/** What the rating models know of the items. A user's part, the taste, is stored with the user. */
export interface ItemRatingModel {
  /**
   * By item: e_i, b_i, an effect for each review feature, the number of reviews.
   * A taste is such a row, with −e_u and b_u, and then p_u for each factor.
   */
  effects: Float32Array;
  coReviewed: CoReviewed;
  /** By item: the mean bias of the items that are reviewed with it. */
  neighbourBiases: Float32Array;
  factors: Factor[];
}

/** What is added to TransRev and the factors: a polynomial of degree two in the features. */
export interface Blend {
  /** Features are clamped to the range seen in training, beyond which a polynomial diverges. */
  low: Float32Array;
  high: Float32Array;
  centre: Float32Array;
  /** The weight of z_i × z_j, for j ≤ i, is at `i × FEATURES + j`. */
  weights: Float32Array;
}

export interface RatingModel {
  scaler: RatingScaler;
  regression: Regression;
  items: ItemRatingModel;
  /** Absent where validation did not support one. */
  blend?: Blend;
  ngramOptions: NgramOptions;
  sentimentNgramOptions: NgramOptions;
  /** Each review feature after the first, against the rating. */
  lines: Line[];
  shrinkage: Shrinkage;
}

export const RATING_MODEL = new ModelTable<RatingModel>("rating-model", "no user data");
