import type { View } from "../live/view.js";
import { standardised } from "../numeric/vectors.js";
import type { Affinity } from "../search/result-list.js";
import type { Profile } from "../users/history.js";
import { loadContext } from "./context.js";
import { strengthOf } from "./model.js";

/**
 * How well each item suits this profile, popularity aside, with mean 0 and deviation 1 over the items. All are 0 when
 * the profile tells them nothing apart.
 */
export async function affinity(view: View, profile: Profile, items: ArrayLike<number>): Promise<ArrayLike<number>> {
  if (profile.items.length === 0) return new Float64Array(items.length);
  const { user, rate, ranker } = await loadContext(view, profile);
  const totals = new Map<number, number>();
  user.seeds.forEach(({ weight, liking }, index) => {
    const links = user.links[index];
    if (!links || liking < 1) return;
    links.items.forEach((item, link) => {
      totals.set(item, (totals.get(item) ?? 0) + weight * strengthOf(links, link));
    });
  });
  return standardised(
    Float64Array.from(items, (item) => (rate(item) < ranker.model.middle ? -1 : Math.log1p(totals.get(item) ?? 0))),
  );
}

export async function affinityOf(view: View, user: string): Promise<Affinity> {
  const profile = await view.profileOf({ user });
  return (items) => affinity(view, profile, items);
}
