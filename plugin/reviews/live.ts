import { squaredDistances } from "../kernels/scan.js";
import type { LiveReview } from "../live/changes.js";
import type { Rater } from "../ratings/rater.js";
import { wording } from "./tables.js";

export interface LiveMatch {
  review: LiveReview;
  distance: number;
}

/** Places live reviews in one generation's space, each when it is first needed. */
export class LiveVectors {
  private readonly vectors = new WeakMap<LiveReview, Float32Array>();

  /** Those of the reviews that have text, nearest first. */
  async nearest(rater: Rater, reviews: readonly LiveReview[], target: Float32Array): Promise<LiveMatch[]> {
    const unread = reviews.filter((review) => !this.vectors.has(review) && wording(review));
    for (const [place, { vector }] of (await rater.read(unread)).entries()) this.vectors.set(unread[place], vector);
    const matches = reviews.flatMap((review) => {
      const vector = this.vectors.get(review);
      return vector ? { review, distance: Math.sqrt(squaredDistances(target, vector)[0]) } : [];
    });
    return matches.sort((a, b) => a.distance - b.distance);
  }
}
