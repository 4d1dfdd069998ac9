// Fold-in: a user's history and taste with their live reviews added and their deleted ones taken out, without
// retraining. The items' side of the rating model stays fixed, and only the user's side is solved again.

import { LRUCache } from "lru-cache";
import type { LiveReview } from "../journal/changes.js";
import type { RatedText } from "../ratings/rater.js";
import {
  INTERACTION,
  interactionsOf,
  oldestFirst,
  type Profile,
  type StoredUser,
  toProfile,
} from "../users/history.js";
import type { View } from "./view.js";

/** A user whom live writes have changed. */
export interface ChangedUser {
  id: string;
  /** Absent for a new or an erased user. */
  stored: StoredUser | undefined;
  written: readonly LiveReview[];
  /** Grows whenever one of the stored reviews may have been deleted or rewritten. */
  retirements: number;
}

/** The item of each of a user's stored reviews. Their history also holds events. */
export function reviewedItems({ items, types }: StoredUser): number[] {
  return Array.from(items).filter((_, index) => types[index] === INTERACTION.review);
}

/** The stored reviews that no longer count, by item. Only those that a live write may concern are read. */
async function removedReviews(
  view: View,
  user: StoredUser,
  written: readonly LiveReview[],
): Promise<Map<number, RatedText>> {
  const { live, catalogue, generation } = view;
  const rewritten = new Set(written.map(({ item }) => catalogue.numberOf(item)));
  const items = reviewedItems(user);
  const indexes = [...user.reviews.keys()].filter(
    (position) =>
      rewritten.has(items[position]) ||
      catalogue.isDeleted(items[position]) ||
      live.retirementsOf(user.fingerprints[position]) > 0,
  );
  const reviews = await generation.records(
    "reviews",
    indexes.map((position) => user.reviews[position]),
  );
  const removed = new Map<number, RatedText>();
  for (const [index, review] of reviews.entries()) {
    const item = items[indexes[index]];
    if (review && (live.hides(review) || catalogue.isDeleted(item))) removed.set(item, { ...review, item });
  }
  return removed;
}

async function foldIn(view: View, { stored, written }: ChangedUser): Promise<Profile | undefined> {
  const removed = stored ? await removedReviews(view, stored, written) : new Map<number, RatedText>();
  const history = (stored ? interactionsOf(stored) : []).filter(({ item, type }) =>
    type === INTERACTION.review ? !removed.has(item) : !view.catalogue.isDeleted(item),
  );
  const kept = history.filter(({ type }) => type === INTERACTION.review);
  const keptItems = new Set(kept.map(({ item }) => item));
  const added = written
    .map((review) => ({ ...review, item: view.catalogue.numberOf(review.item), type: INTERACTION.review }))
    .filter(({ item }) => item >= 0 && !keptItems.has(item));
  const interactions = [...history, ...added].sort((a, b) => oldestFirst(a.time, b.time));
  if (interactions.length === 0) return undefined;
  const earlier = stored?.taste && { taste: stored.taste, kept, removed: [...removed.values()] };
  return toProfile(interactions, await view.rater?.foldIn(added, earlier));
}

interface Folded extends Pick<ChangedUser, "written" | "retirements"> {
  profile: Profile | undefined;
  wasStored: boolean;
  deletionVersion: number;
}

/** Profiles with live writes folded in. Each is kept until a write concerns its user, or an item is deleted or brought back. */
export class FoldInCache {
  private readonly cache = new LRUCache<string, Folded>({
    maxSize: 1_000_000,
    sizeCalculation: ({ profile }) => 50 + (profile?.items.length ?? 0),
  });

  find({ catalogue }: View, user: ChangedUser): Pick<Folded, "profile"> | undefined {
    const folded = this.cache.get(user.id);
    const isFresh =
      folded?.deletionVersion === catalogue.deletionVersion &&
      folded.wasStored === (user.stored !== undefined) &&
      folded.retirements === user.retirements &&
      folded.written === user.written;
    return isFresh ? folded : undefined;
  }

  async fold(view: View, user: ChangedUser): Promise<Profile | undefined> {
    const { id, stored, ...changes } = user;
    const profile = await foldIn(view, user);
    const { catalogue } = view;
    // A review can be applied just before the view whose catalogue has its new item.
    if (user.written.some(({ item }) => catalogue.numberEvenIfDeleted(item) < 0)) return profile;
    this.cache.set(id, {
      ...changes,
      profile,
      wasStored: stored !== undefined,
      deletionVersion: catalogue.deletionVersion,
    });
    return profile;
  }
}
