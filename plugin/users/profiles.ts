import { LRUCache } from "lru-cache";
import type { Asker } from "../api/requests.js";
import type { LiveReview } from "../live/changes.js";
import { replaces } from "../live/reviews.js";
import type { LiveView } from "../live/view.js";
import { checkRating, raterOf } from "../ratings/checks.js";
import type { Opinion } from "../ratings/rater.js";
import { NOBODY, oldestFirst, type Profile, type StoredUser, USERS } from "./profile.js";

/** How many of a user's latest stored reviews are read again for their text when the user is folded in. */
const TEXTS_REREAD = 500;

interface Step {
  item: number;
  rating: number;
  time: number;
}

function stepsOf({ items, ratings, times }: Profile): Step[] {
  return Array.from(items, (item, place) => ({ item, rating: ratings[place], time: times[place] }));
}

function toProfile(steps: readonly Step[], taste: Float32Array | undefined): Profile {
  return {
    items: steps.map(({ item }) => item),
    ratings: steps.map(({ rating }) => rating),
    times: steps.map(({ time }) => time),
    taste,
  };
}

/** A stored user's reviews that still stand, the latest ones with their text. */
async function standingReviews(view: LiveView, user: StoredUser): Promise<(Step & Opinion)[]> {
  const steps = stepsOf(user);
  const places = [...steps.keys()].filter(
    (place) => place >= steps.length - TEXTS_REREAD || view.live.mayHaveRetired(user.fingerprints[place]),
  );
  const reviews = await view.reviews(places.map((place) => user.reviews[place]));
  const read = new Map(places.map((place, index) => [place, reviews[index]]));
  return steps.flatMap((step, place) => {
    const review = read.has(place) ? read.get(place) : { title: "", text: "" };
    return review ? { ...step, title: review.title, text: review.text } : [];
  });
}

async function foldIn(view: LiveView, user: StoredUser | undefined, live: LiveReview[]): Promise<Profile | undefined> {
  const byItem = new Map((user ? await standingReviews(view, user) : []).map((step) => [step.item, step]));
  for (const review of live) {
    const item = view.catalogue.numberOf(review.item);
    if (item < 0 || !replaces(review, byItem.get(item)?.time)) continue;
    byItem.delete(item);
    byItem.set(item, { ...review, item });
  }
  const steps = [...byItem.values()].sort((a, b) => oldestFirst(a.time, b.time));
  return steps.length === 0 ? undefined : toProfile(steps, await raterOf(view).foldIn(steps));
}

/** Users as they stand in one view. Those whom live writes have touched are folded in once and kept. */
export class Profiles {
  private readonly folded = new LRUCache<string, { profile?: Profile }>({
    maxSize: 1_000_000,
    sizeCalculation: ({ profile }) => 50 + (profile?.items.length ?? 0),
  });

  constructor(private readonly view: LiveView) {}

  async of(users: readonly string[]): Promise<(Profile | undefined)[]> {
    const stored = await this.view.generation.read(USERS, users);
    if (!this.view.hasRemovals) return stored;
    const pending = new Map<string, Promise<Profile | undefined>>();
    return Promise.all(
      users.map((id, place) => {
        const profile = pending.get(id) ?? this.current(id, stored[place]);
        if (profile instanceof Promise) pending.set(id, profile);
        return profile;
      }),
    );
  }

  /** The user's history followed by the request's own. */
  async asking({ user, history = [] }: Asker): Promise<Profile> {
    const own = user === undefined ? undefined : (await this.of([user]))[0];
    if (history.length === 0) return own ?? NOBODY;
    const { catalogue, rater } = this.view;
    const byItem = new Map(stepsOf(own ?? NOBODY).map((step) => [step.item, step]));
    for (const [place, step] of history.entries()) {
      if (rater && step.rating !== undefined) checkRating(step.rating, rater.scale, `history[${place}].rating`);
      const item = catalogue.numberOf(step.item);
      const rating = step.rating ?? byItem.get(item)?.rating ?? Number.NaN;
      byItem.delete(item);
      if (item >= 0) byItem.set(item, { item, rating, time: Number.NaN });
    }
    const steps = [...byItem.values()];
    const rated = steps.filter(({ rating }) => !Number.isNaN(rating)).map((step) => ({ ...step, title: "", text: "" }));
    const taste = own?.taste ?? (rated.length > 0 ? await rater?.foldIn(rated) : undefined);
    return toProfile(steps, taste);
  }

  private current(id: string, user: StoredUser | undefined): Profile | undefined | Promise<Profile | undefined> {
    const { live, catalogue } = this.view;
    const cached = this.folded.get(id);
    if (cached) return cached.profile;
    const stored = live.isErased(user?.author) ? undefined : user;
    const written = live.ofUser(id);
    if (written.length > 0 || stored?.fingerprints.some((print) => live.mayHaveRetired(print))) {
      return foldIn(this.view, stored, written).then((profile) => {
        this.folded.set(id, { profile });
        return profile;
      });
    }
    if (!stored || !catalogue.hasDeletions) return stored;
    const steps = stepsOf(stored).filter(({ item }) => !catalogue.isDeleted(item));
    return steps.length === stored.items.length ? stored : toProfile(steps, stored.taste);
  }
}
