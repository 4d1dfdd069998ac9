// Cuts some of an item's reviews into passages, and measures how near each is to what its other reviewers say.
import type { Passage, PassageReader } from "../../../plugin/explain/reader.js";
import type { QuotableText } from "../../../plugin/explain/sentence-reader.js";
import type { PassageModel } from "../../../plugin/explain/tables.js";
import type { TermRows } from "../../../plugin/explain/term-sum.js";
import type { Scale } from "../../../plugin/stores/contract/manifest.js";
import type { Reviews } from "../../corpus/corpus.js";
import { textAt } from "../../corpus/text-column.js";

/** A passage is always near its own review, so that counts only this much in the item's mean. */
const OWN_WEIGHT = 0.4;

/** The reviews, with the vector of each. */
export interface ReviewData {
  reviews: Reviews;
  content: TermRows;
  /** By term: how many empty reviews an item's mean counts as having more. */
  shrinkage: Float32Array;
  scale?: Scale;
}

export interface Candidate {
  review: number;
  passage: Passage;
  /** Its dot product with the mean of the item's reviews. */
  centrality: number;
}

export function reviewTextAt({ title, text, rating, unquoted }: Reviews, row: number): QuotableText {
  return { title: textAt(title, row), text: textAt(text, row), rating: rating[row], unquoted: unquoted?.[row] === 1 };
}

/** The passages of the reviews `read`, which are among the item's `rows`. */
export function candidatesOf(
  reader: PassageReader<PassageModel>,
  { reviews, content, shrinkage }: ReviewData,
  rows: readonly number[],
  read: readonly number[],
): Candidate[] {
  const { idf } = reader.model;
  const sum = reader.space.sumOfRows(content, rows);
  const size = rows.length - 1 + OWN_WEIGHT;
  const candidates: Candidate[] = [];
  for (const review of read) {
    const passages = reader.passagesOf(reviewTextAt(reviews, review));
    if (passages.length === 0) continue;
    sum.addRow(content, review, OWN_WEIGHT - 1);
    for (const passage of passages) {
      let dot = 0;
      for (const term of passage.terms) dot += (idf[term] * sum.valueAt(term)) / (size + shrinkage[term]);
      candidates.push({ review, passage, centrality: passage.scale * dot });
    }
    sum.addRow(content, review, 1 - OWN_WEIGHT);
  }
  return candidates;
}
