import type { QuotedReview } from "./api/answers.js";
import type { Asker, Filter } from "./api/requests.js";
import type { Generation } from "./generation/generation.js";
import type { Rater } from "./ratings/rater.js";
import type { Attributes, AttributeValue, StoredItem, StoredReview } from "./stores/store.js";
import type { Profile } from "./users/profile.js";

/** An item as answers show it: public attributes only. */
export interface ShownItem {
  id: string;
  title?: string;
  attributes?: Attributes;
}

export interface Rules {
  filter?: Filter;
  allow?: readonly string[];
  exclude?: readonly string[];
}

/** Every item, by number: the generation's, then those that came through live writes. */
export interface Catalogue {
  readonly size: number;
  /** Items that live writes have added or given other text. The same object until one of them changes. */
  readonly rewritten: ReadonlyMap<number, StoredItem>;
  /** −1 for an unknown or deleted item. */
  numberOf(id: string): number;
  idOf(item: number): string;
  wasDeleted(id: string): boolean;
  /** A 1 for each item that may be listed and passes the rules. Shared: never change it. */
  allowed(rules: Rules): Promise<Uint8Array>;
  /** Each item's values of one attribute, as filters compare them. */
  valuesOf(attribute: string): Promise<(item: number) => readonly AttributeValue[]>;
  items(items: ArrayLike<number>): Promise<StoredItem[]>;
  show(items: ArrayLike<number>): Promise<ShownItem[]>;
}

/** One generation with the live writes applied: all that a request reads. */
export interface View {
  readonly generation: Generation;
  readonly catalogue: Catalogue;
  /** Absent when the generation has no ratings. */
  readonly rater: Rater | undefined;
  /** False while `reviews` hides none. */
  readonly hasRemovals: boolean;
  /** Known users, with live reviews folded in. Deleted items are left out of their histories. */
  profiles(users: readonly string[]): Promise<(Profile | undefined)[]>;
  /** The user's history followed by the request's own. */
  profileOf(asker: Asker): Promise<Profile>;
  /** Stored reviews by number, unmasked. One that was deleted, replaced or erased is undefined. */
  reviews(numbers: ArrayLike<number>): Promise<(StoredReview | undefined)[]>;
  /** For each item, the review that best explains its predicted rating to this user. */
  quote(profile: Profile, items: ArrayLike<number>, ratings: ArrayLike<number>): Promise<(QuotedReview | undefined)[]>;
}
