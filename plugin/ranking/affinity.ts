import type { Profile } from "../users/profile.js";
import type { View } from "../view.js";
import { consult } from "./consult.js";
import { strengthOf } from "./model.js";
import { standardised } from "./standardise.js";

/**
 * How well each item suits this profile, popularity aside, with mean 0 and deviation 1 over the items. All are 0 when
 * the profile tells them nothing apart.
 */
export async function affinity(view: View, profile: Profile, items: ArrayLike<number>): Promise<ArrayLike<number>> {
  if (profile.items.length === 0) return new Float64Array(items.length);
  const { evidence, rate, middle } = await consult(view, profile);
  const pulls = new Map<number, number>();
  evidence.anchors.forEach(({ pull, disliked }, place) => {
    const links = evidence.links[place];
    if (!links || disliked) return;
    links.items.forEach((item, link) => {
      pulls.set(item, (pulls.get(item) ?? 0) + pull * strengthOf(links, link));
    });
  });
  return standardised(
    Float64Array.from(items, (item) => (rate(item) < middle ? -1 : Math.log1p(pulls.get(item) ?? 0))),
  );
}
