// Finds the reviews that an answer may show, and which of them are copies of others.
import { wording } from "../../../plugin/explain/sentences.js";
import { groupRows, rowsOf } from "../../../plugin/numeric/groups.js";
import { fingerprint } from "../../../plugin/rows/review.js";
import type { Reviews } from "../../corpus/corpus.js";
import { sharedArray } from "../../numeric/shared-arrays.js";
import { defineTask } from "../../workers/task.js";
import { reviewTextAt } from "./candidates.js";

/** Of equal reviews of one item, one is kept in reserve in case the first is deleted. */
const COPIES_KEPT = 2;
/** Reviews are compared in so many groups, by their fingerprints, so that no map grows large. */
const GROUPS = 256;

interface ShownReviews {
  /** Each review's item, or −1 where it may not be shown, has no text, or its item has the same text and rating twice. */
  shownItem: Int32Array;
  /** Of the rated ones among those, the first with each title and body. */
  originals: Int32Array;
}

function findShown(reviews: Reviews): ShownReviews {
  const { count, item, rating } = reviews;
  const keys = new Float64Array(count);
  const groupOf = new Int32Array(count).fill(-1);
  for (let row = 0; row < count; row++) {
    const review = reviewTextAt(reviews, row);
    const words = wording(review);
    if (!words || review.unquoted) continue;
    const print = fingerprint(words) >>> 0;
    keys[row] = print * 2 ** 20 + (fingerprint(review.title) >>> 12);
    groupOf[row] = print % GROUPS;
  }
  const groups = groupRows(groupOf, GROUPS);
  const shownItem = sharedArray(Int32Array, count).fill(-1);
  const originals: number[] = [];
  for (let group = 0; group < GROUPS; group++) {
    const seen = new Set<number>();
    const copies = new Map<string, number>();
    for (const row of rowsOf(groups, group)) {
      if (seen.has(keys[row])) {
        const copy = `${item[row]} ${rating[row]} ${keys[row]}`;
        const made = copies.get(copy) ?? 0;
        if (made === COPIES_KEPT) continue;
        copies.set(copy, made + 1);
      } else if (!Number.isNaN(rating[row])) {
        seen.add(keys[row]);
        originals.push(row);
      }
      shownItem[row] = item[row];
    }
  }
  return { shownItem, originals: new Int32Array(originals).sort() };
}

export const findShownTask = defineTask(import.meta.url, findShown);
