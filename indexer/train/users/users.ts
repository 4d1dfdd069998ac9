// Turns a corpus into the table of users, and gives each review its id and its author's keyed hash.

import { authorOf, idKey, keyedId } from "../../../plugin/journal/ids.js";
import { rowsOf } from "../../../plugin/numeric/groups.js";
import { fingerprint } from "../../../plugin/rows/review.js";
import { INTERACTION, oldestFirst, type StoredUser, toProfile } from "../../../plugin/users/history.js";
import { type Corpus, histories, type ReviewsWithIds, reviewAt } from "../../corpus/corpus.js";
import type { Events } from "../../corpus/events.js";
import { type TextColumn, TextColumnBuilder } from "../../corpus/text-column.js";
import { sharedArray } from "../../numeric/shared-arrays.js";
import { defineTask } from "../../workers/task.js";

/** How many of a user's latest events are stored. Purchases go back far enough to show what is bought again. */
const STORED_EVENTS = { purchases: 1_000, others: 200 } as const;

export interface Identities {
  /** By user. */
  authors: string[];
  /** By review. */
  ids: TextColumn;
  idFingerprints: Int32Array;
}

function identify({ corpus, secret }: { corpus: ReviewsWithIds; secret: string }): Identities {
  const idFingerprints = sharedArray(Int32Array, corpus.reviews.count);
  const ids = new TextColumnBuilder();
  for (let row = 0; row < idFingerprints.length; row++) {
    const id = keyedId(secret, reviewAt(corpus, row));
    ids.push(id);
    idFingerprints[row] = fingerprint(idKey(secret, id));
  }
  return { authors: corpus.users.map((user) => authorOf(secret, user)), ids: ids.build(), idFingerprints };
}

export const identifyTask = defineTask(import.meta.url, identify);

/** Those of a user's events, given oldest first, that are stored. */
function latestEvents({ type }: Events, rows: Int32Array): number[] {
  let { purchases, others }: Record<string, number> = STORED_EVENTS;
  const isStored = (row: number): boolean => (type[row] === INTERACTION.purchase ? purchases-- : others--) > 0;
  return Array.from(rows.toReversed().filter(isStored).reverse());
}

/** `tasteOf` gives a reviewer's side of the rating model, where there is one. */
export function* userRows(
  { users, reviews, events }: Corpus,
  { authors, idFingerprints }: Identities,
  tasteOf?: (user: number) => Float32Array | undefined,
): Iterable<[string, StoredUser]> {
  const [reviewsByUser, eventsByUser] = [histories(reviews, users.length), histories(events, users.length)];
  for (const [user, id] of users.entries()) {
    const rows = Array.from(rowsOf(reviewsByUser, user));
    const interactions = [
      ...latestEvents(events, rowsOf(eventsByUser, user)).map((row) => ({
        item: events.item[row],
        type: events.type[row],
        rating: Number.NaN,
        time: events.time[row],
      })),
      ...rows.map((row) => ({
        item: reviews.item[row],
        type: INTERACTION.review,
        rating: reviews.rating[row],
        time: reviews.time[row],
      })),
    ].sort((a, b) => oldestFirst(a.time, b.time));
    if (interactions.length === 0) continue;
    yield [
      id,
      {
        ...toProfile(interactions, rows.length > 0 ? tasteOf?.(user) : undefined),
        author: authors[user],
        reviews: rows,
        fingerprints: rows.map((row) => idFingerprints[row]),
      },
    ];
  }
}
