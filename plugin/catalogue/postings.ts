// Finds the items that have a range of codes. The postings are the items in the order of their codes, so a range is a
// slice of them. A long slice is not read item by item: the postings are halved again and again, each half keeps its
// items as a set once it has been asked for, and any slice is a few of those sets plus two short ends.

import { groupRows } from "../numeric/groups.js";
import { ItemSet } from "../numeric/item-set.js";

/** The codes from the first number up to, but without, the second. */
export type CodeRange = readonly [from: number, to: number];

export class Postings {
  private readonly starts: Int32Array;
  private readonly items: Int32Array;
  private readonly itemCount: number;
  /** By node. The root is 1, and the halves of node n are 2n and 2n + 1. */
  private readonly sets: ItemSet[] = [];

  /** Item `items[n]` has the code `codes[n]`. The items ascend. */
  constructor(items: Int32Array, codes: Int32Array, codeCount: number) {
    const { starts, rows } = groupRows(codes, codeCount);
    for (let at = 0; at < rows.length; at++) rows[at] = items[rows[at]];
    [this.starts, this.items, this.itemCount] = [starts, rows, (items.at(-1) ?? -1) + 1];
  }

  /** Once for each of their codes. */
  itemsWith([from, to]: CodeRange): Int32Array {
    return this.items.subarray(this.starts[from], this.starts[to]);
  }

  addTo(set: ItemSet, [from, to]: CodeRange): void {
    this.addSlice(set, this.starts[from], this.starts[to], 1, 0, this.items.length);
  }

  /** Adds the postings from `start` to `end`, which are among the node's, from `low` to `high`. */
  private addSlice(set: ItemSet, start: number, end: number, node: number, low: number, high: number): void {
    // Adding a set costs about as much as adding one item for every two of its words.
    if (end - start <= 1 + this.itemCount / 64) set.add(this.items.subarray(start, end));
    else if (end - start === high - low) {
      this.sets[node] ??= new ItemSet(this.itemCount).add(this.items.subarray(low, high));
      set.addBits(this.sets[node].bits);
    } else {
      const middle = (low + high) >>> 1;
      if (start < middle) this.addSlice(set, start, Math.min(end, middle), 2 * node, low, middle);
      if (end > middle) this.addSlice(set, Math.max(start, middle), end, 2 * node + 1, middle, high);
    }
  }
}
