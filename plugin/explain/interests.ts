// What somebody is likely to write about: the user's side of the expected review.
import type { LiveReview } from "../journal/changes.js";
import type { View } from "../live/view.js";
import { type Profile, type StoredUser, USERS } from "../users/history.js";
import type { PassageReader } from "./reader.js";
import { ITEM_TOPICS, USER_TERMS } from "./tables.js";
import type { SparseVector } from "./term-sum.js";
import { MEAN_SHRINKAGE, NO_TERMS, type Weighted } from "./term-vectors.js";

/** Of a user whose reviews have changed since the reindex, only so many are read again. */
const LATEST_REVIEWS = 50;
/** Someone with no review is known by so many of their latest items. */
const LATEST_ITEMS = 5;

export interface Customer {
  user?: string;
  profile?: Profile;
}

export interface Interests {
  /** Their sum is the user's vector. */
  parts: Weighted[];
  /** The keyed hash of the user's id, so that their own reviews are not shown to them. */
  author?: string;
}

function authorIn(stored: StoredUser | undefined, written: readonly LiveReview[]): string | undefined {
  return stored?.author ?? written[0]?.author;
}

/** The keyed hash that a user's reviews carry. */
export async function authorOfUser({ generation, live }: View, user?: string): Promise<string | undefined> {
  return user === undefined ? undefined : authorIn((await generation.read(USERS, [user]))[0], live.ofUser(user));
}

/** By the profile, which is replaced whenever the user's reviews change. */
const reread = new WeakMap<Profile, SparseVector>();

async function ownTerms(
  view: View,
  reader: PassageReader,
  user: string,
): Promise<{ terms?: SparseVector; author?: string }> {
  const { generation, live } = view;
  const [terms] = await generation.read(USER_TERMS, [user]);
  const [stored] = await generation.read(USERS, [user]);
  const written = live.ofUser(user);
  const author = authorIn(stored, written);
  const isChanged =
    !live.isEmpty && (live.isErased(author) || stored?.fingerprints.some((id) => live.retirementsOf(id) > 0));
  if (written.length === 0 && !isChanged) return { terms, author };
  const [profile] = await view.profiles([user]);
  if (profile && !reread.has(profile)) {
    const reviews = [...(await view.reviews(stored?.reviews.slice(-LATEST_REVIEWS) ?? [])), ...written];
    const rows = reviews.slice(-LATEST_REVIEWS).flatMap((review) => (review ? [reader.termsOf(review)] : []));
    reread.set(profile, reader.space.userVector(reader.space.rowsOf(rows), [...rows.keys()]));
  }
  return { terms: profile && reread.get(profile), author };
}

/** The mean of the user's reviews, or else of what others say of the items in their history. */
export async function interestsOf(view: View, reader: PassageReader, { user, profile }: Customer): Promise<Interests> {
  const { terms = NO_TERMS, author } = user === undefined ? {} : await ownTerms(view, reader, user);
  if (terms.terms.length > 0 || !profile) return { parts: [[terms, 1]], author };
  const items = Array.prototype.slice.call(profile.items, -LATEST_ITEMS) as number[];
  const rows = await view.generation.read(ITEM_TOPICS, items);
  return { parts: rows.map((row) => [row ?? NO_TERMS, 1 / (items.length + MEAN_SHRINKAGE)]), author };
}
