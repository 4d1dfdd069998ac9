export interface Neighbour {
  key: number;
  distance: number;
}

export interface NearestQuery {
  space: string;
  vector: Float32Array;
  count: number;
  /** Indexed by key: only keys with a 1 are returned, and `count` of them whenever that many exist. */
  allowed?: Uint8Array;
}
