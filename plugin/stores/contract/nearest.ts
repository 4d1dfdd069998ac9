import type { ItemSet } from "../../numeric/item-set.js";

export interface Neighbour {
  key: number;
  distance: number;
}

export interface NearestQuery {
  space: string;
  vector: Float32Array;
  count: number;
  /** Only these keys are returned, and `count` of them whenever that many exist. */
  allowed?: ItemSet;
}
