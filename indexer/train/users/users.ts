// Turns a corpus into the table of users, and gives each review its id and its author's keyed hash.

import { authorOf } from "../../../plugin/journal/changes.js";
import { rowsOf } from "../../../plugin/numeric/groups.js";
import { fingerprint, reviewId } from "../../../plugin/rows/review.js";
import type { StoredUser } from "../../../plugin/users/history.js";
import { INTERACTION } from "../../../plugin/users/history.js";
import { type Corpus, histories, type ReviewsWithIds, reviewAt } from "../../corpus/corpus.js";
import { type TextColumn, TextColumnBuilder } from "../../corpus/text-column.js";
import { sharedArray } from "../../numeric/shared-arrays.js";
import { defineTask } from "../../workers/task.js";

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
    const id = reviewId(reviewAt(corpus, row));
    ids.push(id);
    idFingerprints[row] = fingerprint(id);
  }
  return { authors: corpus.users.map((user) => authorOf(secret, user)), ids: ids.build(), idFingerprints };
}

export const identifyTask = defineTask(import.meta.url, identify);

/** `tasteOf` gives a user's side of the rating model, where there is one. */
export function* userRows(
  { users, reviews }: Corpus,
  { authors, idFingerprints }: Identities,
  tasteOf?: (user: number) => Float32Array,
): Iterable<[string, StoredUser]> {
  const byUser = histories(reviews, users.length);
  for (const [user, id] of users.entries()) {
    const rows = Array.from(rowsOf(byUser, user));
    yield [
      id,
      {
        items: rows.map((row) => reviews.item[row]),
        types: rows.map(() => INTERACTION.review),
        ratings: rows.map((row) => reviews.rating[row]),
        times: rows.map((row) => reviews.time[row]),
        taste: tasteOf?.(user),
        author: authors[user],
        reviews: rows,
        fingerprints: rows.map((row) => idFingerprints[row]),
      },
    ];
  }
}
