import type { QuotedReview } from "../api/answers.js";
import type { Asker } from "../api/requests.js";
import type { CurrentCatalogue } from "../catalogue/catalogue.js";
import type { Generation } from "../generation/generation.js";
import type { Rater } from "../ratings/rater.js";
import type { LiveVectors } from "../reviews/live.js";
import { quote } from "../reviews/quote.js";
import type { StoredReview } from "../stores/store.js";
import type { FoldedUsers } from "../users/folded.js";
import type { Profile } from "../users/profile.js";
import { askerOf, profilesOf } from "../users/profiles.js";
import type { View } from "../view.js";
import type { LiveReviews } from "./reviews.js";

/** A generation as it stands between two live changes. */
export class LiveView implements View {
  constructor(
    readonly generation: Generation,
    readonly catalogue: CurrentCatalogue,
    readonly rater: Rater | undefined,
    readonly live: LiveReviews,
    readonly liveVectors: LiveVectors,
    readonly folded: FoldedUsers,
  ) {}

  get hasRemovals(): boolean {
    return !this.live.isEmpty || this.catalogue.hasDeletions;
  }

  profiles(users: readonly string[]): Promise<(Profile | undefined)[]> {
    return profilesOf(this, users);
  }

  profileOf(asker: Asker): Promise<Profile> {
    return askerOf(this, asker);
  }

  async reviews(numbers: ArrayLike<number>): Promise<(StoredReview | undefined)[]> {
    const reviews = await this.generation.records("reviews", numbers);
    return reviews.map((review) =>
      review && !this.live.hides(review) && !this.catalogue.wasDeleted(review.item) ? review : undefined,
    );
  }

  quote(profile: Profile, items: ArrayLike<number>, ratings: ArrayLike<number>): Promise<(QuotedReview | undefined)[]> {
    return quote(this, profile, items, ratings);
  }
}
