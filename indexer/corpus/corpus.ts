import type { CatalogueItem } from "../../plugin/catalogue/tables.js";
import { groupRows, type RowGroups, rowsOf } from "../../plugin/numeric/groups.js";
import type { Review } from "../../plugin/rows/review.js";
import type { Scale } from "../../plugin/stores/contract/manifest.js";
import { oldestFirst } from "../../plugin/users/history.js";
import { sharedArray } from "../numeric/shared-arrays.js";
import type { Events } from "./events.js";
import { pickTexts, type TextColumn, textAt } from "./text-column.js";

/** Reviews as columns, in the order of the input. A review's number is its row. Each user has rated an item once. */
export interface Reviews {
  count: number;
  /** −1 for a guest. */
  user: Int32Array;
  item: Int32Array;
  /** On the shop's scale, or NaN for a review without a rating. */
  rating: Float64Array;
  /** Milliseconds since 1970, or NaN. */
  time: Float64Array;
  /** The export's own id. Like `title` and `text`, empty where there is none. */
  id: TextColumn;
  title: TextColumn;
  text: TextColumn;
  /** A 1 for a review that teaches the models, but whose text is in no answer. */
  unquoted?: Uint8Array;
}

export interface Documents {
  count: number;
  domain: string[];
  items: number[][];
  /** Set by a migration: requests are bags of words, which are indexed but teach no weights. */
  rebuilt?: boolean;
  /** With `rebuilt`: the weights that search had learned from the requests themselves, by feature name. */
  learnedWeights?: Record<string, number>;
  text: TextColumn;
}

/** All that a generation learns from, clean and numbered. */
export interface Corpus {
  /** Ids by user number. Those with a review come first, then those who only have events. */
  users: string[];
  /** By item number: every item that the catalogue, a review, an event or a document names. */
  items: CatalogueItem[];
  reviews: Reviews;
  events: Events;
  documents: Documents;
  /** The text of the shop's file of synonyms. */
  synonyms?: string;
  /** Absent when there are no reviews. */
  scale?: Scale;
  /** The names, as they stand in `attributes`, of those that may be shown and searched. */
  publicAttributes: string[];
}

/** Reviews with the ids of their users and items. */
export type ReviewsWithIds = Pick<Corpus, "users" | "reviews"> & { items: { id: string }[] };

export function reviewAt(corpus: ReviewsWithIds, row: number): Review {
  const { id, user, item, rating, title, text, time } = corpus.reviews;
  return {
    id: textAt(id, row) || undefined,
    user: user[row] < 0 ? undefined : corpus.users[user[row]],
    item: corpus.items[item[row]].id,
    rating: rating[row],
    title: textAt(title, row),
    text: textAt(text, row),
    time: Number.isNaN(time[row]) ? undefined : time[row],
    ...(corpus.reviews.unquoted?.[row] && { unquoted: true }),
  };
}

/** The reviews of these rows, which ascend, and only the users who wrote one, numbered afresh. Item numbers stay. */
export function pickReviews(
  { reviews: all, users: everyone }: ReviewsWithIds,
  rows: Int32Array,
): Pick<Corpus, "users" | "reviews"> {
  const count = rows.length;
  const [user, item] = [sharedArray(Int32Array, count), sharedArray(Int32Array, count)];
  const [rating, time] = [sharedArray(Float64Array, count), sharedArray(Float64Array, count)];
  const numbers = new Int32Array(everyone.length).fill(-1);
  const users: string[] = [];
  for (let index = 0; index < count; index++) {
    const row = rows[index];
    const author = all.user[row];
    if (author >= 0 && numbers[author] < 0) numbers[author] = users.push(everyone[author]) - 1;
    user[index] = author < 0 ? -1 : numbers[author];
    item[index] = all.item[row];
    rating[index] = all.rating[row];
    time[index] = all.time[row];
  }
  const [id, title, text] = [all.id, all.title, all.text].map((column) =>
    count === all.count ? column : pickTexts(column, rows),
  );
  const unquoted = all.unquoted && sharedArray(Uint8Array, count);
  unquoted?.set(rows.map((row) => all.unquoted?.[row] ?? 0));
  return { reviews: { count, user, item, rating, time, id, title, text, unquoted }, users };
}

/** Each user's reviews, oldest first. Undated ones come before dated ones, and ties keep the input's order. */
export function histories({ user, time }: { user: Int32Array; time: Float64Array }, userCount: number): RowGroups {
  const groups = groupRows(user, userCount);
  const { starts, rows } = groups;
  const order = (a: number, b: number): number => oldestFirst(time[a], time[b]) || a - b;
  for (let group = 0; group < userCount; group++) {
    let at = starts[group] + 1;
    while (at < starts[group + 1] && order(rows[at - 1], rows[at]) < 0) at++;
    if (at < starts[group + 1]) rowsOf(groups, group).sort(order);
  }
  return groups;
}

/** The corpus with only the reviews that `isKept`. Item numbers stay, and so do users' where events refer to them. */
export function withReviews(corpus: Corpus, isKept: (row: number) => boolean): Corpus {
  const rows = Int32Array.from(corpus.reviews.user.keys()).filter(isKept);
  const { reviews, users } = pickReviews(corpus, rows);
  if (corpus.events.count === 0) return { ...corpus, reviews, users };
  reviews.user.set(rows.map((row) => corpus.reviews.user[row]));
  return { ...corpus, reviews };
}
