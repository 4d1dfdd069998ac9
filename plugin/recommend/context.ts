import type { UserParameters } from "../api/operations.js";
import type { Generation } from "../generation/generation.js";
import type { View } from "../live/view.js";
import type { Profile } from "../users/history.js";
import { LINKS, RANKING, TRENDS } from "./model.js";
import { Ranker } from "./ranker.js";
import { midScale, seedsOf, type UserFeatures } from "./seeds.js";

/** All that is read to rank for one profile. */
export interface RankingContext {
  profile: Profile;
  ranker: Ranker;
  user: UserFeatures;
  /** The predicted rating. NaN when there is no rating model. */
  rate(item: number): number;
  /** A rating below this is a dislike. */
  middle: number;
}

export async function loadRanker(generation: Generation): Promise<Ranker> {
  return new Ranker(await generation.whole(RANKING));
}

/** Reads what the profile leads to, in one round trip. */
export async function loadContext({ generation, rater }: View, profile: Profile): Promise<RankingContext> {
  const ranker = await generation.once(loadRanker);
  const middle = midScale(generation.manifest.scale);
  const { seeds, day, seen } = seedsOf(profile, ranker.model, middle);
  const seedItems = seeds.map(({ item }) => item);
  const [links, trends] = await Promise.all([generation.read(LINKS, seedItems), generation.read(TRENDS, [day])]);
  const rate = (item: number): number => (rater ? rater.rate(profile, item) : Number.NaN);
  return { profile, ranker, user: { seeds, day, seen, links, trend: trends[0] }, rate, middle };
}

/** Names the source of a ranking of these items. One that no item of the history leads to is not personal. */
export function basisOf(
  view: View,
  { history = [] }: UserParameters,
  { seeds, links }: UserFeatures,
  items: Int32Array | number[],
): "user" | "history" | "popular" {
  const requested = history.map(({ item }) => view.catalogue.numberOf(item));
  const leading = (index: number): boolean => items.some((item) => links[index]?.items.includes(item));
  if (seeds.some(({ item }, index) => !requested.includes(item) && leading(index))) return "user";
  return seeds.some(({ item }, index) => requested.includes(item) && leading(index)) ? "history" : "popular";
}
