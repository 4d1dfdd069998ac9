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
  /** Absent when there is no rating model. */
  rate: ((item: number) => number) | undefined;
  /** Whether the predicted rating is below mid-scale. */
  dislikes(item: number): boolean;
}

export async function loadRanker(generation: Generation): Promise<Ranker> {
  return new Ranker(await generation.whole(RANKING));
}

/** Reads what the profile leads to, in one round trip. */
export async function consult({ generation, rater }: View, profile: Profile): Promise<Consultation> {
  const ranker = await generation.once(loadRanker);
  const middle = midScale(generation.manifest.scale);
  const asker = outline(profile, ranker.model, middle);
  const [links, [trend], rate] = await Promise.all([
    generation.read(
      LINKS,
      asker.anchors.map(({ item }) => item),
    ),
    generation.read(TRENDS, [asker.day]),
    rater?.ratingsBy(profile),
  ]);
  const dislikes = (item: number): boolean => rate !== undefined && rate(item) < middle;
  return { profile, ranker, evidence: { ...asker, links, trend }, rate, dislikes };
}

/** Names the source of a ranking of these items. One that no item of the history leads to is not personal. */
export function basisOf(
  view: View,
  { history = [] }: Asker,
  { anchors, links }: Evidence,
  items: Int32Array,
): "user" | "history" | "popular" {
  const requested = new Set(history.map(({ item }) => view.catalogue.numberOf(item)));
  const leading = (place: number): boolean => items.some((item) => links[place]?.items.includes(item));
  if (anchors.some(({ item }, place) => !requested.has(item) && leading(place))) return "user";
  return anchors.some(({ item }, place) => requested.has(item) && leading(place)) ? "history" : "popular";
}
