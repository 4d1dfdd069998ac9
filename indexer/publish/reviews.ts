import { groupRows, pickVectors, rowsOf } from "../../plugin/groups.js";
import { authorOf } from "../../plugin/live/changes.js";
import {
  fingerprint,
  ITEM_REVIEWS,
  type ItemReviews,
  REVIEW_SPACE,
  saysSomething,
  wording,
} from "../../plugin/reviews/tables.js";
import { reviewId } from "../../plugin/rows/review.js";
import type { Draft, Space, StoredReview } from "../../plugin/stores/store.js";
import { type StoredUser, USERS } from "../../plugin/users/profile.js";
import { type Corpus, type NamedReviews, reviewAt } from "../corpus.js";
import { sharedArray } from "../growing.js";
import { histories } from "../histories.js";
import type { TrainedRatings } from "../ratings/train.js";
import { type TextColumn, TextColumnBuilder, textAt } from "../text/column.js";
import { arrangeReviews } from "./item-reviews.js";

/** What can be known of each review and user without a model, and so is worked out beside the training. */
export interface ReviewFacts {
  authors: string[];
  ids: TextColumn;
  idFingerprints: Int32Array;
  /** 1 where `saysSomething`. */
  telling: Uint8Array;
  /** The reviews that have text, less those that repeat both the title and the body of an earlier one. */
  original: Int32Array;
  /** Each review's item, or −1 where it has no text or its item already has the same words and rating twice. */
  quotableItem: Int32Array;
}

/** Of equal reviews of one item, one is kept in reserve in case the first is deleted. */
const COPIES_KEPT = 2;

export function reviewFacts({ corpus, secret }: { corpus: NamedReviews; secret: string }): ReviewFacts {
  const { count, item, rating } = corpus.reviews;
  const idFingerprints = sharedArray(Int32Array, count);
  const ids = new TextColumnBuilder();
  const telling = new Uint8Array(count);
  const quotableItem = new Int32Array(count).fill(-1);
  const firstWith = new Map<number, number>();
  const copies = new Map<string, number>();
  for (let row = 0; row < count; row++) {
    const review = reviewAt(corpus, row);
    const id = reviewId(review);
    ids.push(id);
    idFingerprints[row] = fingerprint(id);
    const words = wording(review);
    if (!words) continue;
    telling[row] = Number(saysSomething(review));
    const key = fingerprint(words) * 2 ** 20 + (fingerprint(review.title) >>> 12);
    if (firstWith.has(key)) {
      const copy = `${item[row]} ${rating[row]} ${key}`;
      const made = copies.get(copy) ?? 0;
      if (made === COPIES_KEPT) continue;
      copies.set(copy, made + 1);
    } else {
      firstWith.set(key, row);
    }
    quotableItem[row] = item[row];
  }
  const authors = corpus.users.map((user) => authorOf(secret, user));
  return {
    authors,
    ids: ids.build(),
    idFingerprints,
    telling,
    original: Int32Array.from(firstWith.values()),
    quotableItem,
  };
}

function* users(
  { users, reviews }: Corpus,
  facts: ReviewFacts,
  ratings: TrainedRatings,
): Iterable<[string, StoredUser]> {
  const byUser = histories(reviews, users.length);
  for (const [user, id] of users.entries()) {
    const rows = Array.from(rowsOf(byUser, user));
    yield [
      id,
      {
        items: rows.map((row) => reviews.item[row]),
        ratings: rows.map((row) => reviews.rating[row]),
        times: rows.map((row) => reviews.time[row]),
        taste: ratings.taste(user),
        author: facts.authors[user],
        reviews: rows,
        fingerprints: rows.map((row) => facts.idFingerprints[row]),
      },
    ];
  }
}

function* itemReviews(
  { items, reviews }: Corpus,
  facts: ReviewFacts,
  ratings: TrainedRatings,
): Iterable<[number, ItemReviews]> {
  const numbers = reviews.item.map((_, row) => row);
  const all = { numbers, ratings: reviews.rating, telling: facts.telling, vectors: ratings.reviewVectors };
  const byItem = groupRows(facts.quotableItem, items.length);
  for (const item of items.keys()) {
    const rows = rowsOf(byItem, item);
    if (rows.length > 0) yield [item, arrangeReviews(all, ratings.dimensions, rows)];
  }
}

function* records(
  corpus: Corpus,
  { authors, ids }: ReviewFacts,
  { sentiments }: TrainedRatings,
): Iterable<[number, StoredReview]> {
  for (let row = 0; row < corpus.reviews.count; row++) {
    const { item, title, text, rating, time } = reviewAt(corpus, row);
    const sentiment = Number.isNaN(sentiments[row]) ? undefined : Math.round(1000 * sentiments[row]) / 1000;
    yield [
      row,
      { id: textAt(ids, row), item, author: authors[corpus.reviews.user[row]], title, text, rating, sentiment, time },
    ];
  }
}

export interface ReviewParts {
  records: Draft["records"]["reviews"];
  tables: Draft["tables"];
  spaces: Space[];
}

/** The reviews and their writers, as a generation stores them. */
export function reviewParts(corpus: Corpus, facts: ReviewFacts, ratings: TrainedRatings): ReviewParts {
  const { dimensions, reviewVectors } = ratings;
  const keys = facts.original;
  const vectors = pickVectors(reviewVectors, dimensions, keys);
  return {
    records: records(corpus, facts, ratings),
    tables: { ...USERS.fill(users(corpus, facts, ratings)), ...ITEM_REVIEWS.fill(itemReviews(corpus, facts, ratings)) },
    spaces: keys.length > 0 ? [{ name: REVIEW_SPACE, metric: "euclidean", dimensions, keys, vectors }] : [],
  };
}
