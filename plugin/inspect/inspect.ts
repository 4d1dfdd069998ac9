import type { Answer, Call, Result } from "../api/operations.js";
import { RevectorError } from "../common/errors.js";
import { ITEM_RATINGS } from "../explain/tables.js";
import { userIds } from "../live/profiles.js";
import type { View } from "../live/view.js";
import type { Manifest } from "../stores/contract/manifest.js";
import type { Store } from "../stores/contract/store.js";
import { INTERACTION } from "../users/history.js";

/** The store around the generation that is being served. */
export async function statusOf(store: Store, current: Manifest): Promise<Omit<Answer<"status">, "generation">> {
  const [pointer, history] = await Promise.all([store.pointer(), store.history()]);
  return { store: store.description, current, previous: pointer?.previous, history };
}

/** The ratings of the item's reviews as they stand now, with NaN for a review without one. */
async function ratingsOf(view: View, item: number): Promise<number[]> {
  const { generation, live, catalogue } = view;
  const written = live.ofItem(catalogue.idOf(item)).map(({ rating }) => rating ?? Number.NaN);
  const [row] = await generation.read(ITEM_RATINGS, [item]);
  if (!row) return written;
  const { numbers, ratings, ids, authors } = row;
  const doubtful = numbers.filter((_, index) => live.mayHide(ids[index], authors[index]));
  const standing = await view.reviews(doubtful);
  const hidden = new Set(doubtful.filter((_, index) => !standing[index]));
  return [...ratings.filter((_, index) => !hidden.has(numbers[index])), ...written];
}

export async function describeItem(view: View, call: Call<"item">): Promise<Result<"item">> {
  const { catalogue } = view;
  const item = catalogue.numberOf(call.item);
  if (item < 0) throw new RevectorError("not-found", `There is no item "${call.item}".`);
  const [[shown], [{ description }], ratings] = await Promise.all([
    catalogue.show([item]),
    catalogue.items([item]),
    ratingsOf(view, item),
  ]);
  const rated = ratings.filter(Number.isFinite);
  const rating = rated.length > 0 ? rated.reduce((sum, each) => sum + each) / rated.length : undefined;
  return { ...shown, description, listed: catalogue.listed.has(item), rating, reviews: ratings.length };
}

const TYPES = Object.keys(INTERACTION) as (keyof typeof INTERACTION)[];

export async function describeHistory(view: View, call: Call<"history">): Promise<Result<"history">> {
  const { items, types, ratings, times } = await view.profileOf({ user: call.user });
  const item = call.item === undefined ? undefined : view.catalogue.numberOf(call.item);
  const all = Array.from(items, (_, back) => items.length - 1 - back).filter(
    (at) => item === undefined || items[at] === item,
  );
  const indexes = all.slice(call.offset, call.offset + call.limit);
  const shown = await view.catalogue.show(indexes.map((position) => items[position]));
  return {
    total: all.length,
    items: indexes.map((position, index) => ({
      ...shown[index],
      type: TYPES[types[position]],
      rating: Number.isNaN(ratings[position]) ? undefined : ratings[position],
      time: Number.isNaN(times[position]) ? undefined : new Date(times[position]).toISOString(),
    })),
  };
}

export async function listUsers(view: View, { limit, offset }: Call<"users">): Promise<Result<"users">> {
  const ids: string[] = [];
  let skipped = 0;
  for await (const id of userIds(view)) if (skipped++ >= offset && ids.push(id) === limit) break;
  const profiles = await view.profiles(ids);
  return {
    users: profiles.flatMap((profile, index) => {
      if (!profile) return [];
      const reviews = Array.from(profile.types).filter((type) => type === INTERACTION.review).length;
      return { id: ids[index], reviews, events: profile.items.length - reviews };
    }),
  };
}
