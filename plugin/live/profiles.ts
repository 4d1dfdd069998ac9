import { inSlices, mapYielding } from "../common/async.js";
import { interactionsOf, type Profile, type StoredUser, toProfile, USERS } from "../users/history.js";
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

/** The id of every known user: the generation's, then those who have only written live reviews. */
export async function* userIds(view: View): AsyncIterable<string> {
  const live = new Set(view.live.all().flatMap(({ user }) => user ?? []));
  for await (const [id, bytes] of view.generation.snapshot.scanRows(USERS.name)) {
    if (live.delete(id) || view.live.isEmpty || !view.live.isErased(USERS.decode(bytes).author)) yield id;
  }
  yield* live;
}
