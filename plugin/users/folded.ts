import { LRUCache } from "lru-cache";
import type { LiveReview } from "../live/changes.js";
import type { LiveView } from "../live/view.js";
import { raterOf } from "../ratings/checks.js";
import type { Opinion } from "../ratings/rater.js";
import { oldestFirst, type Profile, type StoredUser } from "./profile.js";
import { stepsOf, toProfile } from "./steps.js";

/** All that the profile of a user whom live writes have touched rests on. */
export interface Touched {
  id: string;
  /** Absent for a new or an erased user. */
  stored: StoredUser | undefined;
  written: readonly LiveReview[];
  /** Grows whenever one of the stored reviews may have been deleted or rewritten. */
  retirements: number;
}

/** By item: the stored reviews that no longer count. Only those that may be such are read. */
async function removedReviews(
  view: LiveView,
  user: StoredUser,
  written: readonly LiveReview[],
): Promise<Map<number, Opinion>> {
  const { live, catalogue, generation } = view;
  const rewritten = new Set(written.map(({ item }) => catalogue.numberOf(item)));
  const places = [...user.reviews.keys()].filter(
    (place) =>
      rewritten.has(user.items[place]) ||
      catalogue.isDeleted(user.items[place]) ||
      live.retirementsOf(user.fingerprints[place]) > 0,
  );
  const reviews = await generation.records(
    "reviews",
    places.map((place) => user.reviews[place]),
  );
  const removed = new Map<number, Opinion>();
  for (const [index, review] of reviews.entries()) {
    const item = user.items[places[index]];
    if (review && (live.hides(review) || catalogue.isDeleted(item))) removed.set(item, { ...review, item });
  }
  return removed;
}

async function foldIn(view: LiveView, { stored, written }: Touched): Promise<Profile | undefined> {
  const removed = stored ? await removedReviews(view, stored, written) : new Map<number, Opinion>();
  const kept = stored ? stepsOf(stored).filter(({ item }) => !removed.has(item)) : [];
  const standing = new Set(kept.map(({ item }) => item));
  const added = written
    .map(({ item, rating, time, title, text }) => ({ item: view.catalogue.numberOf(item), rating, time, title, text }))
    .filter(({ item }) => item >= 0 && !standing.has(item));
  const steps = [...kept, ...added].sort((a, b) => oldestFirst(a.time, b.time));
  if (steps.length === 0) return undefined;
  const earlier = stored?.taste && { taste: stored.taste, kept, removed: [...removed.values()] };
  return toProfile(steps, await raterOf(view).foldIn(added, earlier));
}

interface Folded {
  profile: Profile | undefined;
  wasStored: boolean;
  written: readonly LiveReview[];
  retirements: number;
  catalogueVersion: number;
}

/** Profiles with live writes folded in. Each is kept until a write concerns its user, or changes the catalogue. */
export class FoldedUsers {
  private readonly cache = new LRUCache<string, Folded>({
    maxSize: 1_000_000,
    sizeCalculation: ({ profile }) => 50 + (profile?.items.length ?? 0),
  });

  find({ catalogue }: LiveView, { id, stored, written, retirements }: Touched): Pick<Folded, "profile"> | undefined {
    const folded = this.cache.get(id);
    const holds =
      folded?.catalogueVersion === catalogue.version &&
      folded.wasStored === (stored !== undefined) &&
      folded.retirements === retirements &&
      folded.written === written;
    return holds ? folded : undefined;
  }

  async fold(view: LiveView, user: Touched): Promise<Profile | undefined> {
    const { id, stored, written, retirements } = user;
    const profile = await foldIn(view, user);
    this.cache.set(id, {
      profile,
      wasStored: stored !== undefined,
      written,
      retirements,
      catalogueVersion: view.catalogue.version,
    });
    return profile;
  }
}
