import type { Asker } from "../api/requests.js";
import type { Generation } from "../generation/generation.js";
import type { Profile } from "../users/profile.js";
import type { View } from "../view.js";
import { type Evidence, midScale, outline } from "./evidence.js";
import { LINKS, RANKING, TRENDS } from "./model.js";
import { Ranker } from "./ranker.js";

/** All that is read to rank for one profile. */
export interface Consultation {
  profile: Profile;
  ranker: Ranker;
  evidence: Evidence;
  /** The predicted rating. NaN when there is no rating model. */
  rate(item: number): number;
  /** A rating below this is a dislike. */
  middle: number;
}

export async function loadRanker(generation: Generation): Promise<Ranker> {
  return new Ranker(await generation.whole(RANKING));
}

/** Reads what the profile leads to, in one round trip. */
export async function consult({ generation, rater }: View, profile: Profile): Promise<Consultation> {
  const ranker = await generation.once(loadRanker);
  const middle = midScale(generation.manifest.scale);
  const { anchors, day, seen, visit } = outline(profile, ranker.model, middle);
  const anchored = anchors.map(({ item }) => item);
  const [links, trends] = await Promise.all([generation.read(LINKS, anchored), generation.read(TRENDS, [day])]);
  const rate = (item: number): number => (rater ? rater.rate(profile, item) : Number.NaN);
  return { profile, ranker, evidence: { anchors, day, seen, visit, links, trend: trends[0] }, rate, middle };
}

/** Names the source of a ranking of these items. One that no item of the history leads to is not personal. */
export function basisOf(
  view: View,
  { history = [] }: Asker,
  { anchors, links }: Evidence,
  items: readonly number[],
): "user" | "history" | "popular" {
  const requested = history.map(({ item }) => view.catalogue.numberOf(item));
  const leading = (place: number): boolean => items.some((item) => links[place]?.items.includes(item));
  if (anchors.some(({ item }, place) => !requested.includes(item) && leading(place))) return "user";
  return anchors.some(({ item }, place) => requested.includes(item) && leading(place)) ? "history" : "popular";
}
