import type { Answer, Call, Result } from "../api/operations.js";
import { RevectorError } from "../common/errors.js";
import { userIds } from "../live/profiles.js";
import type { View } from "../live/view.js";
import { WORDS } from "../ratings/transrev/words.js";
import type { Manifest } from "../stores/contract/manifest.js";
import type { Store } from "../stores/contract/store.js";
import { EMPTY_PROFILE } from "../users/history.js";

/** The store around the generation that is being served. */
export async function statusOf(store: Store, current: Manifest): Promise<Omit<Answer<"status">, "generation">> {
  const [pointer, history] = await Promise.all([store.pointer(), store.history()]);
  return { store: store.description, current, previous: pointer?.previous, history };
}

export async function describeItem({ catalogue }: View, call: Call<"item">): Promise<Result<"item">> {
  const item = catalogue.numberOf(call.item);
  if (item < 0) throw new RevectorError("not-found", `There is no item "${call.item}".`);
  const [[shown], [{ description }], listed] = await Promise.all([
    catalogue.show([item]),
    catalogue.items([item]),
    catalogue.allowed({}),
  ]);
  return { ...shown, description, listed: listed[item] === 1 };
}

export async function describeHistory(view: View, { user, limit }: Call<"history">): Promise<Result<"history">> {
  const [{ items, ratings, times } = EMPTY_PROFILE] = await view.profiles([user]);
  const indexes = Array.from({ length: Math.min(limit, items.length) }, (_, back) => items.length - 1 - back);
  const shown = await view.catalogue.show(indexes.map((position) => items[position]));
  return {
    total: items.length,
    items: indexes.map((position, index) => ({
      ...shown[index],
      rating: ratings[position],
      time: Number.isNaN(times[position]) ? undefined : new Date(times[position]).toISOString(),
    })),
  };
}

export async function listUsers(view: View, { limit }: Call<"users">): Promise<Result<"users">> {
  const ids: string[] = [];
  for await (const id of userIds(view)) if (ids.push(id) === limit) break;
  const profiles = await view.profiles(ids);
  return {
    users: profiles.flatMap((profile, index) => (profile ? { id: ids[index], reviews: profile.items.length } : [])),
  };
}

/** The commonest words and their vectors, for the paper's Figure 4. */
export async function words(view: View, { limit }: Call<"words">): Promise<Result<"words">> {
  const found: Result<"words">["words"] = [];
  for await (const [word, bytes] of view.generation.snapshot.scanRows(WORDS.name)) {
    const { embedded } = WORDS.decode(bytes);
    if (found.length === limit || word.includes(" ") || !embedded) break;
    const { reviews, rating, vector, rare } = embedded;
    if (!rare) found.push({ word, reviews, rating, vector: [...vector] });
  }
  return { words: found };
}
