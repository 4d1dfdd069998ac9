import type { Catalogue } from "../catalogue/catalogue.js";
import type { Generation } from "../generation/generation.js";
import type { Rater } from "../ratings/rater.js";
import type { StoredReview } from "../stores/contract/store.js";
import type { Profile } from "../users/history.js";
import { profileOfCall, type UserParameters } from "./call-history.js";
import type { LiveEvents } from "./events.js";
import type { FoldInCache } from "./fold-in.js";
import { profilesOf } from "./profiles.js";
import type { LiveReviews } from "./reviews.js";

/** One generation with the live writes so far applied: all that a call reads. */
export class View {
  constructor(
    readonly generation: Generation,
    readonly catalogue: Catalogue,
    /** Absent when the generation has no ratings. */
    readonly rater: Rater | undefined,
    readonly live: LiveReviews,
    readonly events: LiveEvents,
    readonly folded: FoldInCache,
  ) {}

  /** False while `reviews` hides none. */
  get hasRemovals(): boolean {
    return !this.live.isEmpty || this.catalogue.hasDeletions;
  }

  /** Known users, with live reviews folded in. Deleted items are left out of their histories. */
  profiles(users: readonly string[]): Promise<(Profile | undefined)[]> {
    return profilesOf(this, users);
  }

  /** The user's stored history, then their live events and their session's, then the call's own entries. */
  profileOf(call: UserParameters): Promise<Profile> {
    return profileOfCall(this, call);
  }

  /** Stored reviews by number, unmasked. One that was deleted, replaced or erased is undefined. */
  async reviews(numbers: ArrayLike<number>): Promise<(StoredReview | undefined)[]> {
    const reviews = await this.generation.records("reviews", numbers);
    return reviews.map((review) =>
      review && !this.live.hides(review) && !this.catalogue.wasDeleted(review.item) ? review : undefined,
    );
  }
}
