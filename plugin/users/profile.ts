import { Table } from "../generation/tables.js";

/** What somebody has reviewed or looked at, oldest first. Each item stands once. */
export interface History {
  /** Item numbers. One at or past `manifest.counts.items` came through a live write, so no model knows it. */
  items: ArrayLike<number>;
  /** On the shop's scale. NaN for an item that was only viewed. */
  ratings: ArrayLike<number>;
  /** Milliseconds since 1970, or NaN. */
  times: ArrayLike<number>;
}

/** Whoever is asking: a known user, an anonymous history, both, or nobody. */
export interface Profile extends History {
  /** The user's side of the rating model, laid out as that model likes. Absent when they have rated nothing. */
  taste?: Float32Array;
}

export const NOBODY: Profile = { items: [], ratings: [], times: [] };

export interface StoredUser extends Profile {
  author: string;
  /** The number of each review in the history, and the fingerprint of its id. */
  reviews: number[];
  fingerprints: number[];
}

/** By user id. */
export const USERS = new Table<StoredUser>("users");

/** Undated reviews come before dated ones. */
export function oldestFirst(a: number, b: number): number {
  return Number(Number.isNaN(b)) - Number(Number.isNaN(a)) || a - b || 0;
}
