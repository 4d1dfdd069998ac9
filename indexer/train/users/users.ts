// Turns a corpus into the table of users, and gives each review its id and its author's keyed hash.

import { authorOf, idKey, keyedId } from "../../../plugin/journal/ids.js";
import { rowsOf } from "../../../plugin/numeric/groups.js";
import { fingerprint } from "../../../plugin/rows/review.js";
import { type History, INTERACTION, oldestFirst, type StoredUser } from "../../../plugin/users/history.js";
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
function latestEvents({ type }: Events, rows: Int32Array): Int32Array {
  let { purchases, others }: Record<string, number> = STORED_EVENTS;
  if (rows.length <= Math.min(purchases, others)) return rows;
  const isStored = (row: number): boolean => (type[row] === INTERACTION.purchase ? purchases-- : others--) > 0;
  return rows.toReversed().filter(isStored).reverse();
}

/** Merges a user's events and reviews, each given oldest first. At the same time, the event comes first. */
function historyOf({ events, reviews }: Corpus, eventRows: Int32Array, reviewRows: number[]): History {
  const history: Record<keyof History, number[]> = { items: [], types: [], ratings: [], times: [] };
  for (let event = 0, review = 0; event < eventRows.length || review < reviewRows.length; ) {
    const isReview =
      event === eventRows.length ||
      (review < reviewRows.length && oldestFirst(reviews.time[reviewRows[review]], events.time[eventRows[event]]) < 0);
    const row = isReview ? reviewRows[review++] : eventRows[event++];
    history.items.push(isReview ? reviews.item[row] : events.item[row]);
    history.types.push(isReview ? INTERACTION.review : events.type[row]);
    history.ratings.push(isReview ? reviews.rating[row] : Number.NaN);
    history.times.push(isReview ? reviews.time[row] : events.time[row]);
  }
  return history;
}

/** `tasteOf` gives a reviewer's side of the rating model, where there is one. */
export function* userRows(
  corpus: Corpus,
  { authors, idFingerprints }: Identities,
  tasteOf?: (user: number) => Float32Array | undefined,
): Iterable<[string, StoredUser]> {
  const { users, events } = corpus;
  const [reviewsByUser, eventsByUser] = [histories(corpus.reviews, users.length), histories(events, users.length)];
  for (let user = 0; user < users.length; user++) {
    const reviews = Array.from(rowsOf(reviewsByUser, user));
    const { items, types, ratings, times } = historyOf(
      corpus,
      latestEvents(events, rowsOf(eventsByUser, user)),
      reviews,
    );
    if (items.length === 0) continue;
    const taste = reviews.length > 0 ? tasteOf?.(user) : undefined;
    const fingerprints = reviews.map((row) => idFingerprints[row]);
    yield [users[user], { items, types, ratings, times, taste, author: authors[user], reviews, fingerprints }];
  }
}
