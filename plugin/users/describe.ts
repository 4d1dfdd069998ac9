import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import type { LiveView } from "../live/view.js";
import { NOBODY, USERS } from "./profile.js";

export async function describeHistory(view: LiveView, { user, limit }: Request<"history">): Promise<Result<"history">> {
  const [{ items, ratings, times } = NOBODY] = await view.profiles([user]);
  const places = Array.from({ length: Math.min(limit, items.length) }, (_, back) => items.length - 1 - back);
  const shown = await view.catalogue.show(places.map((place) => items[place]));
  return {
    total: items.length,
    items: places.map((place, index) => ({
      ...shown[index],
      rating: ratings[place],
      time: Number.isNaN(times[place]) ? undefined : new Date(times[place]).toISOString(),
    })),
  };
}

/** The id of every known user: the generation's, then those who have only written live reviews. */
export async function* userIds(view: LiveView): AsyncIterable<string> {
  const live = new Set(view.live.all().flatMap(({ user }) => user ?? []));
  for await (const [id, bytes] of view.generation.snapshot.scanRows(USERS.name)) {
    if (live.delete(id) || view.live.isEmpty || !view.live.isErased(USERS.decode(bytes).author)) yield id;
  }
  yield* live;
}

export async function listUsers(view: LiveView, { limit }: Request<"users">): Promise<Result<"users">> {
  const ids: string[] = [];
  for await (const id of userIds(view)) if (ids.push(id) === limit) break;
  const profiles = await view.profiles(ids);
  return {
    users: profiles.flatMap((profile, place) => (profile ? { id: ids[place], reviews: profile.items.length } : [])),
  };
}
