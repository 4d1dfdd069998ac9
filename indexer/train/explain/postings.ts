// Builds the inverted index of reviews. One pass counts each term's reviews by weight, which tells how heavy one must be
// to stay, and a second pass writes those.

import { levelOf, toPosting, WEIGHT_LEVELS } from "../../../plugin/explain/review-index.js";
import { heightOn } from "../../../plugin/explain/sentence-reader.js";
import type { TermRows } from "../../../plugin/explain/term-sum.js";
import { brevityOf } from "../../../plugin/explain/term-vectors.js";
import type { RowGroups } from "../../../plugin/numeric/groups.js";
import type { Scale } from "../../../plugin/stores/contract/manifest.js";
import { sharedArray } from "../../numeric/shared-arrays.js";
import { defineTask } from "../../workers/task.js";

/** Of one term. */
const MOST_POSTINGS = 2_000;

interface PostingsJob {
  content: TermRows;
  idf: Float32Array;
  /** The reviews to index, all of them rated. */
  rows: Int32Array;
  ratings: Float64Array;
  scale?: Scale;
}

/** Visits each distinct term of each review that says enough to be near anything. */
function eachTerm(
  { content, idf, rows }: PostingsJob,
  visit: (row: number, term: number, level: number) => void,
): void {
  const { starts, terms, scales } = content;
  for (const row of rows) {
    if (brevityOf(content, row) > 0) continue;
    for (let at = starts[row], end = starts[row + 1]; at < end; ) {
      const term = terms[at];
      const repeats = at + 1 < end && terms[at + 1] === term ? 2 : 1;
      visit(row, term, levelOf(repeats * idf[term] * scales[row]));
      at += repeats;
    }
  }
}

/** The postings, grouped by term. */
function indexReviews(job: PostingsJob): RowGroups {
  const terms = job.idf.length;
  const room = new Int32Array(terms * WEIGHT_LEVELS);
  eachTerm(job, (_, term, level) => room[term * WEIGHT_LEVELS + level]++);
  const starts = new Int32Array(terms + 1);
  for (let term = 0; term < terms; term++) {
    let size = 0;
    for (let cell = (term + 1) * WEIGHT_LEVELS - 1; cell >= term * WEIGHT_LEVELS; cell--) {
      room[cell] = Math.min(room[cell], MOST_POSTINGS - size);
      size += room[cell];
    }
    starts[term + 1] = starts[term] + size;
  }
  const postings = sharedArray(Int32Array, starts[terms]);
  const next = starts.slice();
  eachTerm(job, (row, term, level) => {
    if (room[term * WEIGHT_LEVELS + level]-- <= 0) return;
    postings[next[term]++] = toPosting(row, heightOn(job.scale, job.ratings[row]) || 0, level);
  });
  return { starts, rows: postings };
}

export const indexReviewsTask = defineTask(import.meta.url, indexReviews);
