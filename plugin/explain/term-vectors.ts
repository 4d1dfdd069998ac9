// Texts as sparse TF-IDF vectors over the numbered terms of the explanation model. In this space a review is known by
// what it talks about, which TransRev's vectors, shaped by the rating alone, do not hold.
import { topIndexes } from "../numeric/top-k.js";

export interface SparseVector {
  terms: Uint16Array;
  values: Float32Array;
}

/**
 * Unit vectors, back to back. Row r has the terms from `starts[r]` up to `starts[r + 1]`, each at idf × `scales[r]`.
 * A term that its text repeats may stand several times in a row, and its weights add up.
 */
export interface TermRows {
  starts: Int32Array;
  terms: Uint16Array;
  scales: Float32Array;
}

/** A mean of reviews counts as if it had this many more, all empty, so that a single review does not decide. */
export const MEAN_SHRINKAGE = 2;
/** How many terms of a user's or an item's mean are stored. */
export const STORED_TERMS = 48;
/** A term in all of a user's many reviews weighs so many times more than their mean says. */
const CONCERN_BOOST = 20;

export const NO_TERMS: SparseVector = { terms: new Uint16Array(), values: new Float32Array() };

/** A term counts at most so many times in a review, which is about as 1 + ln(count) would have it. */
const MOST_REPEATS = 2;

/** The row of a review that has these terms. */
export function reviewRow(terms: number[]): number[] {
  const sorted = new Uint16Array(terms).sort();
  const row: number[] = [];
  for (let at = 0; at < sorted.length; at++)
    if (at < MOST_REPEATS || sorted[at] !== sorted[at - MOST_REPEATS]) row.push(sorted[at]);
  return row;
}

export function termsAt({ starts, terms }: TermRows, row: number): Uint16Array {
  return terms.subarray(starts[row], starts[row + 1]);
}

/** Lays rows of terms back to back. `scaleOf` gives each its scale. */
function pack(rows: readonly ArrayLike<number>[], scaleOf: (row: number) => number): TermRows {
  const starts = new Int32Array(rows.length + 1);
  for (let row = 0; row < rows.length; row++) starts[row + 1] = starts[row] + rows[row].length;
  const terms = new Uint16Array(starts[rows.length]);
  for (let row = 0; row < rows.length; row++) terms.set(rows[row], starts[row]);
  return { starts, terms, scales: new Float32Array(rows.length).map((_, row) => scaleOf(row)) };
}

export function pickRows(all: TermRows, rows: ArrayLike<number>): TermRows {
  return pack(
    Array.from(rows, (row) => termsAt(all, row)),
    (index) => all.scales[rows[index]],
  );
}

export function pickTerms({ terms, values }: SparseVector, indexes: Int32Array): SparseVector {
  return {
    terms: new Uint16Array(indexes.length).map((_, at) => terms[indexes[at]]),
    values: new Float32Array(indexes.length).map((_, at) => values[indexes[at]]),
  };
}

/** Arithmetic on sparse vectors, through dense arrays that are all zeros between calls. */
export class TermSpace {
  private readonly dense: Float32Array;
  private readonly counts: Int32Array;

  constructor(private readonly idf: Float32Array) {
    this.dense = new Float32Array(idf.length);
    this.counts = new Int32Array(idf.length);
  }

  /** What makes a row of these terms a unit vector. */
  scaleOf(terms: ArrayLike<number>): number {
    let squares = 0;
    for (let at = 0, count = 0; at < terms.length; at++) {
      count = terms[at] === terms[at - 1] ? count + 1 : 1;
      squares += (2 * count - 1) * this.idf[terms[at]] ** 2;
    }
    return squares && 1 / Math.sqrt(squares);
  }

  rowsOf(rows: readonly ArrayLike<number>[]): TermRows {
    return pack(rows, (row) => this.scaleOf(rows[row]));
  }

  /** The sum of these rows over their count plus `shrinkage`, and for each of its terms how many rows hold it. */
  mean(all: TermRows, rows: ArrayLike<number>, shrinkage: number): SparseVector & { holders: Float32Array } {
    const { dense, counts, idf } = this;
    const met: number[] = [];
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      for (let at = all.starts[row]; at < all.starts[row + 1]; at++) {
        const term = all.terms[at];
        if (counts[term] === 0) met.push(term);
        if (at === all.starts[row] || term !== all.terms[at - 1]) counts[term]++;
        dense[term] += all.scales[row];
      }
    }
    const terms = new Uint16Array(met);
    const [values, holders] = [new Float32Array(met.length), new Float32Array(met.length)];
    for (let at = 0; at < met.length; at++) {
      values[at] = (dense[met[at]] * idf[met[at]]) / (rows.length + shrinkage);
      holders[at] = counts[met[at]];
      dense[met[at]] = 0;
      counts[met[at]] = 0;
    }
    return { terms, values, holders };
  }

  /** The heaviest terms of the mean of one user's reviews. A term that they come back to is a concern, and weighs more. */
  userVector(all: TermRows, rows: ArrayLike<number>): SparseVector {
    const { terms, values, holders } = this.mean(all, rows, MEAN_SHRINKAGE);
    const size = rows.length + MEAN_SHRINKAGE;
    for (let at = 0; at < values.length; at++) values[at] *= 1 + CONCERN_BOOST * ((holders[at] - 1) / size) ** 2;
    return pickTerms({ terms, values }, topIndexes(values, STORED_TERMS));
  }

  /** Calls `use` with a function that gives the dot product of each row with Σ weight × vector. */
  towards<Result>(parts: readonly Weighted[], use: (dots: (rows: TermRows) => number[]) => Result): Result {
    const { dense, idf } = this;
    for (const [{ terms, values }, weight] of parts) {
      for (let at = 0; at < terms.length; at++) dense[terms[at]] += weight * values[at] * idf[terms[at]];
    }
    try {
      return use((rows) => dotsWith(dense, rows));
    } finally {
      for (const [{ terms }] of parts) for (let at = 0; at < terms.length; at++) dense[terms[at]] = 0;
    }
  }

  dots(rows: TermRows, vector: SparseVector): number[] {
    return this.towards([[vector, 1]], (dots) => dots(rows));
  }
}

export type Weighted = readonly [vector: SparseVector, weight: number];

function dotsWith(dense: Float32Array, { starts, terms, scales }: TermRows): number[] {
  const dots = new Array<number>(scales.length);
  for (let row = 0, at = 0; row < scales.length; row++) {
    let sum = 0;
    for (const end = starts[row + 1]; at < end; at++) sum += dense[terms[at]];
    dots[row] = sum * scales[row];
  }
  return dots;
}

/** The length of Σ weight × vector. */
export function lengthOf(parts: readonly Weighted[]): number {
  const sum = new Map<number, number>();
  for (const [{ terms, values }, weight] of parts) {
    for (let at = 0; at < terms.length; at++) sum.set(terms[at], (sum.get(terms[at]) ?? 0) + weight * values[at]);
  }
  return Math.sqrt([...sum.values()].reduce((squares, value) => squares + value * value, 0));
}
