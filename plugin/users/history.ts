import { Table } from "../generation/table.js";

/** What a user can do with an item. These numbers are stored. */
export const INTERACTION = { review: 0, view: 1, cart: 2, purchase: 3 } as const;

/** What somebody has done, oldest first, as columns. An item can stand several times, but is reviewed at most once. */
export interface History {
  /** Item numbers. One at or past `manifest.counts.items` came through a live write, so no model knows it. */
  items: ArrayLike<number>;
  /** Values of `INTERACTION`. */
  types: ArrayLike<number>;
  /** On the shop's scale. NaN for an entry without a rating. */
  ratings: ArrayLike<number>;
  /** Milliseconds since 1970, or NaN. */
  times: ArrayLike<number>;
}

/** Whom a call is about: a known user, an anonymous history, both, or nobody. */
export interface Profile extends History {
  /** The user's side of the rating model, laid out as that model likes. Absent when they have rated nothing. */
  taste?: Float32Array;
}

export const EMPTY_PROFILE: Profile = { items: [], types: [], ratings: [], times: [] };

export interface StoredUser extends Profile {
  author: string;
  /** The number of each review in the history, and the fingerprint of its id. */
  reviews: number[];
  fingerprints: number[];
}

/** By user id. */
export const USERS = new Table<StoredUser>("users", (user, id, erased) => (erased.users.has(id) ? undefined : user));

/** Undated reviews come before dated ones. */
export function oldestFirst(a: number, b: number): number {
  return Number(Number.isNaN(b)) - Number(Number.isNaN(a)) || a - b || 0;
}

/** One entry of a history. */
export interface Interaction {
  item: number;
  type: number;
  rating: number;
  time: number;
}

export function interactionsOf({ items, types, ratings, times }: History): Interaction[] {
  const interactions: Interaction[] = [];
  for (let index = 0; index < items.length; index++)
    interactions.push({ item: items[index], type: types[index], rating: ratings[index], time: times[index] });
  return interactions;
}

export function toProfile(interactions: readonly Interaction[], taste: Float32Array | undefined): Profile {
  return {
    items: interactions.map(({ item }) => item),
    types: interactions.map(({ type }) => type),
    ratings: interactions.map(({ rating }) => rating),
    times: interactions.map(({ time }) => time),
    taste,
  };
}
