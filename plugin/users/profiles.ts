import type { Asker } from "../api/requests.js";
import type { LiveView } from "../live/view.js";
import { checkRating } from "../ratings/checks.js";
import { inSlices, mapPaced } from "../slices.js";
import type { Touched } from "./folded.js";
import { NOBODY, type Profile, type StoredUser, USERS } from "./profile.js";
import { stepsOf, toProfile } from "./steps.js";

/** How many users are folded in before other requests get a turn. */
const FOLDED_AT_ONCE = 8;

function withoutDeletedItems({ catalogue }: LiveView, stored: StoredUser | undefined): Profile | undefined {
  if (!stored || !catalogue.hasDeletions) return stored;
  const steps = stepsOf(stored).filter(({ item }) => !catalogue.isDeleted(item));
  return steps.length === stored.items.length ? stored : toProfile(steps, stored.taste);
}

/** Users as they stand in one view. */
export async function profilesOf(view: LiveView, users: readonly string[]): Promise<(Profile | undefined)[]> {
  const { generation, live, folded } = view;
  const rows = await generation.read(USERS, users);
  if (!view.hasRemovals) return rows;
  const unfolded = new Map<string, Touched>();
  const profiles = await mapPaced(users, (id, place) => {
    const stored = live.isErased(rows[place]?.author) ? undefined : rows[place];
    const retirements = stored?.fingerprints.reduce((sum, print) => sum + live.retirementsOf(print), 0) ?? 0;
    const user = { id, stored, written: live.ofUser(id), retirements };
    if (user.written.length === 0 && retirements === 0) return withoutDeletedItems(view, stored);
    const found = folded.find(view, user);
    if (!found) unfolded.set(id, user);
    return found?.profile;
  });
  if (unfolded.size === 0) return profiles;
  const waiting = [...unfolded.values()];
  const made = await inSlices(waiting.length, FOLDED_AT_ONCE, (start, end) =>
    Promise.all(waiting.slice(start, end).map(async (user) => [user.id, await folded.fold(view, user)] as const)),
  );
  const byId = new Map(made);
  return users.map((id, place) => (byId.has(id) ? byId.get(id) : profiles[place]));
}

/** The user's history followed by the request's own. */
export async function askerOf(view: LiveView, { user, history = [] }: Asker): Promise<Profile> {
  const own = user === undefined ? undefined : (await profilesOf(view, [user]))[0];
  if (history.length === 0) return own ?? NOBODY;
  const { catalogue, rater } = view;
  const byItem = new Map(stepsOf(own ?? NOBODY).map((step) => [step.item, step]));
  for (const [place, step] of history.entries()) {
    if (rater && step.rating !== undefined) checkRating(step.rating, rater.scale, `history[${place}].rating`);
    const item = catalogue.numberOf(step.item);
    const rating = step.rating ?? byItem.get(item)?.rating ?? Number.NaN;
    byItem.delete(item);
    if (item >= 0) byItem.set(item, { item, rating, time: Number.NaN });
  }
  const steps = [...byItem.values()];
  const rated = steps
    .filter(({ rating }) => !Number.isNaN(rating))
    .map(({ item, rating }) => ({ item, rating, title: "", text: "" }));
  return toProfile(steps, own?.taste ?? (rated.length > 0 ? await rater?.foldIn(rated) : undefined));
}
