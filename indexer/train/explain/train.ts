import {
  arrangeReviews,
  ITEM_REVIEWS,
  type ItemReviews,
  REVIEW_SPACE,
  saysSomething,
  wording,
} from "../../../plugin/explain/item-reviews.js";
import { groupRows, rowsOf } from "../../../plugin/numeric/groups.js";
import { pickVectors } from "../../../plugin/numeric/vectors.js";
import { fingerprint } from "../../../plugin/rows/review.js";
import { type Corpus, type ReviewsWithIds, reviewAt } from "../../corpus/corpus.js";
import { defineTask } from "../../workers/task.js";
import type { TrainedRatings } from "../ratings/train.js";
import type { Trained } from "../shared/training.js";

/** Which reviews can be quoted. It needs no model, so it is worked out beside the training. */
export interface ReviewFacts {
  /** 1 where `saysSomething`. */
  telling: Uint8Array;
  /** The reviews that have text, less those that repeat both the title and the body of an earlier one. */
  original: Int32Array;
  /** Each review's item, or −1 where it has no text or its item already has the same words and rating twice. */
  quotableItem: Int32Array;
}

/** Of equal reviews of one item, one is kept in reserve in case the first is deleted. */
const COPIES_KEPT = 2;

function reviewFacts(corpus: ReviewsWithIds): ReviewFacts {
  const { count, item, rating } = corpus.reviews;
  const telling = new Uint8Array(count);
  const quotableItem = new Int32Array(count).fill(-1);
  const firstWith = new Map<number, number>();
  const copies = new Map<string, number>();
  for (let row = 0; row < count; row++) {
    const review = reviewAt(corpus, row);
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
  return { telling, original: Int32Array.from(firstWith.values()), quotableItem };
}

export const reviewFactsTask = defineTask(import.meta.url, reviewFacts);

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

/** The vectors by which reviews are found, as a generation stores them. */
export function reviewParts(
  corpus: Corpus,
  facts: ReviewFacts,
  ratings: TrainedRatings,
): Pick<Trained, "tables" | "spaces"> {
  const { dimensions, reviewVectors } = ratings;
  const keys = facts.original;
  const vectors = pickVectors(reviewVectors, dimensions, keys);
  return {
    tables: ITEM_REVIEWS.fill(itemReviews(corpus, facts, ratings)),
    spaces: keys.length > 0 ? [{ name: REVIEW_SPACE, metric: "euclidean", dimensions, keys, vectors }] : [],
  };
}
