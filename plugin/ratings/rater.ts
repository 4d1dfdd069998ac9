import { RevectorError } from "../common/errors.js";
import type { Scale } from "../stores/contract/manifest.js";
import type { Profile } from "../users/history.js";
import type { Users } from "./roster.js";

export type RatingModelName = "blend" | "transrev";

/** A review as the rating model takes it in. `title` and `text` are empty for a bare rating. */
export interface RatedText {
  item: number;
  rating: number;
  title: string;
  text: string;
}

/** A trained user, some of whose reviews may no longer count. */
export interface Revision {
  taste: Float32Array;
  kept: readonly Pick<RatedText, "item" | "rating">[];
  removed: readonly RatedText[];
}

/** What the models make of a text. */
export interface EncodedText {
  /** h, in the space of the review vectors. */
  vector: Float32Array;
  /** The rating that the text reads as. */
  rating: number;
}

/**
 * The rating model of one generation. Ratings are on the shop's scale and inside it. An item number that the model
 * does not know, −1 included, and a profile without a taste get the best fallback.
 */
export interface Rater {
  readonly scale: Scale;
  /** Of review, user and item vectors. */
  readonly dimensions: number;
  knowsItem(item: number): boolean;
  rate(profile: Profile, item: number): number;
  /** Rates `items[n]` for the user of pair n, of `BATCH` at most, and returns what `describe` makes of each. */
  rateAll<Entry>(
    users: Users,
    items: readonly number[],
    model: RatingModelName,
    describe: (place: number, rating: number, isKnown: boolean) => Entry,
  ): Promise<Entry[]>;
  /** e_i − e_u: the vector of the review that this user would write. */
  expectedReview(profile: Profile, item: number): Float32Array;
  /** e_u. Zero for a profile without a taste. */
  userVector(profile: Profile): Float32Array;
  /** e_i. Undefined for an item that the model does not know. */
  itemVector(item: number): Float32Array | undefined;
  read(texts: readonly { title: string; text: string }[]): Promise<EncodedText[]>;
  /** The taste that these reviews, with any that were kept of an `earlier` taste, give their author without retraining. */
  foldIn(opinions: readonly RatedText[], earlier?: Revision): Promise<Float32Array>;
  /** This model, with each of the opinions' items that training never saw learned afresh from them alone. */
  withNewItems(opinions: readonly RatedText[]): Promise<Rater>;
}

export function raterOf({ rater }: { rater: Rater | undefined }): Rater {
  if (rater) return rater;
  throw new RevectorError("no-model", "There is no rating model: this generation was built without --reviews.");
}

export function checkRating(rating: number, { min, max }: Scale, field: string): void {
  if (rating < min || rating > max) {
    throw new RevectorError("invalid", `${field}: ${rating} is outside the rating scale, ${min} to ${max}.`);
  }
}
