import type { UserParameters } from "../api/operations.js";
import { inSlices, mapYielding } from "../common/async.js";
import { checkRating } from "../ratings/rater.js";
import {
  EMPTY_PROFILE,
  INTERACTION,
  interactionsOf,
  type Profile,
  type StoredUser,
  toProfile,
  USERS,
} from "../users/history.js";
import type { ChangedUser } from "./fold-in.js";
import type { View } from "./view.js";

/** How many users are folded in before other calls get a turn. */
const FOLDED_AT_ONCE = 8;

function withoutDeletedItems({ catalogue }: View, stored: StoredUser | undefined): Profile | undefined {
  if (!stored || !catalogue.hasDeletions) return stored;
  const interactions = interactionsOf(stored).filter(({ item }) => !catalogue.isDeleted(item));
  return interactions.length === stored.items.length ? stored : toProfile(interactions, stored.taste);
}

/** Users as they stand in one view. */
export async function profilesOf(view: View, users: readonly string[]): Promise<(Profile | undefined)[]> {
  const { generation, live, folded } = view;
  const rows = await generation.read(USERS, users);
  if (!view.hasRemovals) return rows;
  const unfolded = new Map<string, ChangedUser>();
  const profiles = await mapYielding(users, (id, index) => {
    const stored = live.isErased(rows[index]?.author) ? undefined : rows[index];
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
  return users.map((id, index) => (byId.has(id) ? byId.get(id) : profiles[index]));
}

/** The user's history followed by the call's own. */
export async function profileOfCall(view: View, { user, history = [] }: UserParameters): Promise<Profile> {
  const own = user === undefined ? undefined : (await profilesOf(view, [user]))[0];
  if (history.length === 0) return own ?? EMPTY_PROFILE;
  const { catalogue, rater } = view;
  const byItem = new Map(interactionsOf(own ?? EMPTY_PROFILE).map((interaction) => [interaction.item, interaction]));
  for (const [index, interaction] of history.entries()) {
    if (rater && interaction.rating !== undefined)
      checkRating(interaction.rating, rater.scale, `history[${index}].rating`);
    const item = catalogue.numberOf(interaction.item);
    const rating = interaction.rating ?? byItem.get(item)?.rating ?? Number.NaN;
    byItem.delete(item);
    const type = Number.isNaN(rating) ? INTERACTION.view : INTERACTION.review;
    if (item >= 0) byItem.set(item, { item, type, rating, time: Number.NaN });
  }
  const interactions = [...byItem.values()];
  const rated = interactions
    .filter(({ rating }) => !Number.isNaN(rating))
    .map(({ item, rating }) => ({ item, rating, title: "", text: "" }));
  return toProfile(interactions, own?.taste ?? (rated.length > 0 ? await rater?.foldIn(rated) : undefined));
}

/** The id of every known user: the generation's, then those who have only written live reviews. */
export async function* userIds(view: View): AsyncIterable<string> {
  const live = new Set(view.live.all().flatMap(({ user }) => user ?? []));
  for await (const [id, bytes] of view.generation.snapshot.scanRows(USERS.name)) {
    if (live.delete(id) || view.live.isEmpty || !view.live.isErased(USERS.decode(bytes).author)) yield id;
  }
  yield* live;
}
