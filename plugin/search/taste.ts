import type { Hit } from "../domains/nearest.js";
import { affinity } from "../ranking/affinity.js";
import type { Profile } from "../users/profile.js";
import type { View } from "../view.js";

/** Taste moves an item by at most this many deviations, so that it settles near ties and never outweighs the words. */
const MAX_DEVIATIONS = 2.5;

/** Adds `strength` for each deviation by which an item suits the profile better than the other hits. */
export async function leanToTaste(view: View, profile: Profile, hits: Hit[], strength: number): Promise<void> {
  const items = hits.map(({ item }) => item);
  const suits = await affinity(view, profile, items);
  hits.forEach((hit, place) => {
    hit.score += strength * Math.max(-MAX_DEVIATIONS, Math.min(MAX_DEVIATIONS, suits[place]));
  });
}
