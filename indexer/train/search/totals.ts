import { type InvertedIndex, itemAt } from "./inverted.js";

/** Reads one term after another, and sums a column of its postings for each item that has it. */
export class TermTotals {
  /** Of the term last read: its items, ascending, with their sums over the catalogue's texts and over requests. */
  readonly items: Int32Array;
  readonly own: Float32Array;
  readonly requested: Float32Array;
  private readonly factors: Float32Array[];

  /** `factorOf` says what a posting counts for in a field text of so many words. */
  constructor(
    private readonly index: InvertedIndex,
    private readonly column: "count" | "documents",
    factorOf: (field: number, words: number) => number = () => 1,
  ) {
    this.items = new Int32Array(index.itemCount);
    this.own = new Float32Array(index.itemCount);
    this.requested = new Float32Array(index.itemCount);
    this.factors = index.weighted(factorOf);
  }

  /** Returns how many items have the term. */
  read(term: number): number {
    const { items, own, requested, factors, index } = this;
    const catalogue = index.parts[0];
    const requests = index.parts[1];
    const ownValues = catalogue[this.column];
    const requestValues = requests[this.column];
    const ownEnd = catalogue.starts[term + 1];
    const requestsEnd = requests.starts[term + 1];
    let size = 0;
    for (let a = catalogue.starts[term], b = requests.starts[term]; a < ownEnd || b < requestsEnd; size++) {
      const asked = b < requestsEnd ? itemAt(requests, b) : index.itemCount;
      const item = a < ownEnd ? Math.min(asked, itemAt(catalogue, a)) : asked;
      let sum = 0;
      for (; a < ownEnd && itemAt(catalogue, a) === item; a++) sum += ownValues[a] * factors[0][catalogue.fieldText[a]];
      items[size] = item;
      own[size] = sum;
      requested[size] = item === asked ? requestValues[b] * factors[1][requests.fieldText[b++]] : 0;
    }
    return size;
  }
}
