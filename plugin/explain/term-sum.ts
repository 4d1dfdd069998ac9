import { TopK } from "../numeric/top-k.js";

export interface SparseVector {
  terms: Uint16Array;
  values: Float32Array;
}

/**
 * Unit vectors, back to back. Row r has the terms from `starts[r]` up to `starts[r + 1]`, each at idf × `scales[r]`.
 * A term that its text repeats stands twice in a row, and its weights add up.
 */
export interface TermRows {
  starts: Int32Array;
  terms: Uint16Array;
  scales: Float32Array;
}

/** How many terms of a user's or an item's mean are stored. */
const STORED_TERMS = 48;

/** A sum of sparse TF-IDF vectors. It is held densely, so a dot product takes one look-up for each term of a text. */
export class TermSum {
  /** By term: its value times its idf, which is what it adds to a dot product with a text that holds it. */
  private readonly gains: Float32Array;
  /** By term: how many of the vectors hold it. */
  private readonly holders: Int32Array;
  /** The first `size` are the terms that any holds. */
  private readonly held: Uint16Array;
  private size = 0;

  constructor(private readonly idf: Float32Array) {
    this.gains = new Float32Array(idf.length);
    this.holders = new Int32Array(idf.length);
    this.held = new Uint16Array(idf.length);
  }

  clear(): void {
    const { gains, holders, held, size } = this;
    for (let at = 0; at < size; at++) {
      gains[held[at]] = 0;
      holders[held[at]] = 0;
    }
    this.size = 0;
  }

  add({ terms, values }: SparseVector, weight: number): void {
    for (let at = 0; at < terms.length; at++) this.addTerm(terms[at], weight * values[at], 1);
  }

  addRow({ starts, terms, scales }: TermRows, row: number, weight: number): void {
    const scale = weight * scales[row];
    for (let at = starts[row], end = starts[row + 1], before = -1; at < end; before = terms[at++]) {
      this.addTerm(terms[at], scale * this.idf[terms[at]], terms[at] === before ? 0 : 1);
    }
  }

  /** Those that any of the vectors holds. */
  get terms(): Uint16Array {
    return this.held.subarray(0, this.size);
  }

  valueAt(term: number): number {
    return this.gains[term] / this.idf[term];
  }

  /** How many of the vectors hold a term. */
  holdersOf(term: number): number {
    return this.holders[term];
  }

  /** The Euclidean length. */
  norm(): number {
    let squares = 0;
    for (let at = 0; at < this.size; at++) squares += this.valueAt(this.held[at]) ** 2;
    return Math.sqrt(squares);
  }

  /** The dot product with a text that has the terms from `start` up to `end`, each at its idf. */
  dot(terms: Uint16Array, start: number, end: number): number {
    const { gains } = this;
    let dot = 0;
    for (let at = start; at < end; at++) dot += gains[terms[at]];
    return dot;
  }

  /** The dot product with a text that has each of its terms at idf × `scale`. */
  dotText({ terms, scale }: { terms: readonly number[]; scale: number }): number {
    let dot = 0;
    for (const term of terms) dot += this.gains[term];
    return scale * dot;
  }

  /** The dot product with one row. */
  dotRow({ starts, terms, scales }: TermRows, row: number): number {
    return scales[row] * this.dot(terms, starts[row], starts[row + 1]);
  }

  /** The heaviest terms first, each value multiplied by `factorOf` it. NaN leaves a term out. */
  heaviest(factorOf: (term: number) => number): SparseVector {
    const top = new TopK(Math.min(STORED_TERMS, this.size));
    for (let at = 0; at < this.size; at++) {
      const term = this.held[at];
      top.offer(term, this.valueAt(term) * factorOf(term));
    }
    const { keys, scores } = top.take();
    return { terms: new Uint16Array(keys), values: new Float32Array(scores) };
  }

  private addTerm(term: number, value: number, holders: number): void {
    if (this.holders[term] === 0) this.held[this.size++] = term;
    this.holders[term] += holders;
    this.gains[term] += value * this.idf[term];
  }
}
