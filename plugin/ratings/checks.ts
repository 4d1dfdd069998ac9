import { RevectorError } from "../errors.js";
import type { Scale } from "../generation/manifest.js";
import type { View } from "../view.js";
import type { Rater } from "./rater.js";

export function raterOf({ rater }: View): Rater {
  if (rater) return rater;
  throw new RevectorError("no-model", "There is no rating model: this generation was built without --reviews.");
}

export function checkRating(rating: number, { min, max }: Scale, field: string): void {
  if (rating < min || rating > max) {
    throw new RevectorError("invalid", `${field}: ${rating} is outside the rating scale, ${min} to ${max}.`);
  }
}
