import { Table } from "../generation/tables.js";
import type { Regression } from "../transrev/regressor.js";
import type { Cutting } from "../transrev/terms.js";
import type { Standard } from "./standard.js";

/** The item side of the rating models, and their settings. */
export interface RatingModel {
  standard: Standard;
  cutting: Cutting;
  regression: Regression;
  shrinkage: { user: readonly number[]; item: readonly number[] };
  /** [e_i, b_i] by item. */
  items: Float32Array;
  /** A 1 for each item that has a review. */
  reviewed: Uint8Array;
}

export const RATING_MODEL = new Table<RatingModel>("rating-model");
