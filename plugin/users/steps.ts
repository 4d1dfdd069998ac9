import type { Profile } from "./profile.js";

/** One entry of a history. */
export interface Step {
  item: number;
  rating: number;
  time: number;
}

export function stepsOf({ items, ratings, times }: Profile): Step[] {
  return Array.from(items, (item, place) => ({ item, rating: ratings[place], time: times[place] }));
}

export function toProfile(steps: readonly Step[], taste: Float32Array | undefined): Profile {
  return {
    items: steps.map(({ item }) => item),
    ratings: steps.map(({ rating }) => rating),
    times: steps.map(({ time }) => time),
    taste,
  };
}
