// The passages of one item that may be quoted, packed into two arrays. A list is read, decoded and scored for each item
// of each explained answer, so it holds all that picking a quote needs, and the review is read only for the winner.
import { fingerprint } from "../rows/review.js";
import type { Passage } from "./reader.js";
import { openingOf, type Span } from "./sentences.js";
import type { TermSum } from "./term-sum.js";

export interface PassageList {
  /** One column for each of `FIELDS`, back to back. Whole numbers are exact up to 2²⁴, which is past the limit on reviews. */
  fields: Float32Array;
  /** The terms of all passages, back to back. */
  terms: Uint16Array;
}

/** Where a passage stands: a span of its review's `quotedText`. */
export interface PassageSource extends Span {
  /** The review's number. */
  review: number;
  /** 1 if the review is shown as it is stored, with nothing to decode or mask. */
  isPlain: number;
  /** The fingerprint of its `openingOf`. */
  opening: number;
}

export interface ListedPassage extends PassageSource {
  /** Its score for a user of whom nothing is known. */
  prior: number;
  /** Its vector has each of its terms at idf × `scale`. */
  scale: number;
  terms: ArrayLike<number>;
}

const FIELDS = { prior: 0, scale: 1, termsEnd: 2, opening: 3, review: 4, isPlain: 5, start: 6, end: 7 } as const;
const FIELD_COUNT = Object.keys(FIELDS).length;

export function toListed(passage: Passage, review: number, prior: number): ListedPassage {
  const { start, end, scale, terms, text, isPlain } = passage;
  const opening = fingerprint(openingOf(text)) >>> 8;
  return { review, isPlain: Number(isPlain), start, end, opening, prior, scale, terms };
}

export function packPassages(passages: readonly ListedPassage[]): PassageList {
  const count = passages.length;
  const fields = new Float32Array(FIELD_COUNT * count);
  const terms = new Uint16Array(passages.reduce((sum, passage) => sum + passage.terms.length, 0));
  let termsEnd = 0;
  for (const [index, passage] of passages.entries()) {
    terms.set(passage.terms, termsEnd);
    termsEnd += passage.terms.length;
    fields[FIELDS.prior * count + index] = passage.prior;
    fields[FIELDS.scale * count + index] = passage.scale;
    fields[FIELDS.termsEnd * count + index] = termsEnd;
    fields[FIELDS.opening * count + index] = passage.opening;
    fields[FIELDS.review * count + index] = passage.review;
    fields[FIELDS.isPlain * count + index] = passage.isPlain;
    fields[FIELDS.start * count + index] = passage.start;
    fields[FIELDS.end * count + index] = passage.end;
  }
  return { fields, terms };
}

function fieldAt({ fields }: PassageList, field: number, index: number): number {
  return fields[field * (fields.length / FIELD_COUNT) + index];
}

export function openingAt(list: PassageList, index: number): number {
  return fieldAt(list, FIELDS.opening, index) | 0;
}

export function sourceAt(list: PassageList, index: number): PassageSource {
  return {
    review: fieldAt(list, FIELDS.review, index) | 0,
    isPlain: fieldAt(list, FIELDS.isPlain, index) | 0,
    start: fieldAt(list, FIELDS.start, index) | 0,
    end: fieldAt(list, FIELDS.end, index) | 0,
    opening: openingAt(list, index),
  };
}

export function unpackPassages(list: PassageList): ListedPassage[] {
  return Array.from({ length: list.fields.length / FIELD_COUNT }, (_, index) => ({
    ...sourceAt(list, index),
    prior: fieldAt(list, FIELDS.prior, index),
    scale: fieldAt(list, FIELDS.scale, index),
    terms: list.terms.subarray(
      index && fieldAt(list, FIELDS.termsEnd, index - 1),
      fieldAt(list, FIELDS.termsEnd, index),
    ),
  }));
}

/** Writes each passage's prior plus `weight` times its dot product with `user` into `scores`. Gives their count. */
export function scorePassages({ fields, terms }: PassageList, user: TermSum, weight: number, scores: number[]): number {
  const count = fields.length / FIELD_COUNT;
  for (let index = 0, start = 0; index < count; index++) {
    const end = fields[FIELDS.termsEnd * count + index] | 0;
    const scale = weight * fields[FIELDS.scale * count + index];
    scores[index] = fields[FIELDS.prior * count + index] + scale * user.dot(terms, start, end);
    start = end;
  }
  return count;
}
