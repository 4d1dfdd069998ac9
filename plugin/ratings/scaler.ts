import type { Scale } from "../stores/contract/manifest.js";

/** The models work on (rating − centre) / unit, so that they learn the same from any scale. */
export interface RatingScaler extends Scale {
  centre: number;
  unit: number;
}

export function standardise({ centre, unit }: RatingScaler, rating: number): number {
  return (rating - centre) / unit;
}

/** A model's output on the shop's scale, and inside it. */
export function onScale({ min, max, centre, unit }: RatingScaler, value: number): number {
  return Math.min(max, Math.max(min, centre + unit * value));
}
