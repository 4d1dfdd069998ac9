// Texts as sparse TF-IDF vectors over the numbered terms of the explanation model. In this space a review is known by
// what it talks about, which TransRev's vectors, shaped by the rating alone, do not hold.
import { type SparseVector, type TermRows, TermSum } from "./term-sum.js";

export type Weighted = readonly [vector: SparseVector, weight: number];

/** The mean of a user's reviews counts as if it had this many more, all empty, so that a single review does not decide. */
export const MEAN_SHRINKAGE = 2;
/** A term in all of a user's many reviews weighs so many times more than their mean says. */
const CONCERN_BOOST = 20;

export const NO_TERMS: SparseVector = { terms: new Uint16Array(), values: new Float32Array() };

/** A review with fewer different terms than this says little. */
const ENOUGH_TERMS = 6;

/** How much a row falls short of saying enough: from 0, up to 1 for an empty one. */
export function brevityOf({ starts, terms }: TermRows, row: number): number {
  let missing = ENOUGH_TERMS;
  for (let at = starts[row]; at < starts[row + 1] && missing > 0; at++) {
    if (at === starts[row] || terms[at] !== terms[at - 1]) missing--;
  }
  return missing / ENOUGH_TERMS;
}

export function pickRows(all: TermRows, rows: Int32Array): TermRows {
  const starts = new Int32Array(rows.length + 1);
  const scales = new Float32Array(rows.length);
  for (let index = 0; index < rows.length; index++) {
    starts[index + 1] = starts[index] + all.starts[rows[index] + 1] - all.starts[rows[index]];
    scales[index] = all.scales[rows[index]];
  }
  const terms = new Uint16Array(starts[rows.length]);
  for (let index = 0, at = 0; index < rows.length; index++) {
    for (let from = all.starts[rows[index]]; at < starts[index + 1]; ) terms[at++] = all.terms[from++];
  }
  return { starts, terms, scales };
}

/** Makes vectors of terms. All its sums are one object, so each must be used up before the next is asked for. */
export class TermSpace {
  private readonly sum: TermSum;
  /** By term. All zeros between calls. */
  private readonly counts: Uint16Array;

  constructor(private readonly idf: Float32Array) {
    this.sum = new TermSum(idf);
    this.counts = new Uint16Array(idf.length);
  }

  /** The row of a review with these terms. Each counts at most twice, which is about as 1 + ln(count) would have it. */
  reviewRow(terms: readonly number[]): number[] {
    const { counts } = this;
    for (const term of terms) counts[term]++;
    const row: number[] = [];
    for (const term of terms) {
      if (counts[term] > 0) row.push(term);
      if (counts[term] > 1) row.push(term);
      counts[term] = 0;
    }
    return row;
  }

  /** What makes a row of these terms a unit vector. */
  scaleOf(terms: readonly number[]): number {
    let squares = 0;
    for (let at = 0; at < terms.length; at++) {
      const weight = this.idf[terms[at]];
      // A repeated term adds (2w)² − w².
      squares += (at > 0 && terms[at] === terms[at - 1] ? 3 : 1) * weight * weight;
    }
    return squares && 1 / Math.sqrt(squares);
  }

  rowsOf(rows: readonly (readonly number[])[]): TermRows {
    const starts = new Int32Array(rows.length + 1);
    for (let row = 0; row < rows.length; row++) starts[row + 1] = starts[row] + rows[row].length;
    const terms = new Uint16Array(starts[rows.length]);
    for (let row = 0; row < rows.length; row++) terms.set(rows[row], starts[row]);
    return { starts, terms, scales: Float32Array.from(rows, (row) => this.scaleOf(row)) };
  }

  /** Σ weight × vector. */
  sumOf(parts: readonly Weighted[]): TermSum {
    this.sum.clear();
    for (const [vector, weight] of parts) this.sum.add(vector, weight);
    return this.sum;
  }

  /** Of these rows, each times `weight`. */
  sumOfRows(all: TermRows, rows: ArrayLike<number>, weight = 1): TermSum {
    this.sum.clear();
    for (let index = 0; index < rows.length; index++) this.sum.addRow(all, rows[index], weight);
    return this.sum;
  }

  /** The heaviest terms of the mean of one user's reviews. A term that they come back to is a concern, and weighs more. */
  userVector(all: TermRows, rows: ArrayLike<number>): SparseVector {
    const size = rows.length + MEAN_SHRINKAGE;
    const mean = this.sumOfRows(all, rows, 1 / size);
    return mean.heaviest((term) => 1 + CONCERN_BOOST * ((mean.holdersOf(term) - 1) / size) ** 2);
  }
}
