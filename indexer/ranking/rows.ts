import { CHANNELS, type Links, packStrength } from "../../plugin/ranking/model.js";
import { keepStrongest } from "../../plugin/ranking/strongest.js";
import { sharedArray } from "../growing.js";

/** Rows of links in shared memory, each with room for `width`, so that a worker returns them without a copy. */
export interface LinkRows {
  width: number;
  sizes: Int32Array;
  items: Int32Array;
  strengths: Uint8Array;
}

export function emptyRows(count: number, width: number): LinkRows {
  const items = sharedArray(Int32Array, count * width);
  const strengths = sharedArray(Uint8Array, count * width * CHANNELS);
  return { width, sizes: new Int32Array(count), items, strengths };
}

export function rowAt({ width, sizes, items, strengths }: LinkRows, row: number): Links {
  const [start, end] = [row * width, row * width + sizes[row]];
  return { items: items.subarray(start, end), strengths: strengths.subarray(start * CHANNELS, end * CHANNELS) };
}

/** Sums strengths by item and channel, for one row of links at a time. */
export class Tally {
  /** `CHANNELS` for each item met so far, in the order of `items`. */
  readonly sums: Float32Array;
  readonly items: Int32Array;
  size = 0;
  private readonly startOf: Int32Array;
  private readonly chosen: Int32Array;
  private readonly grades: Uint8Array;

  constructor(itemCount: number) {
    this.sums = new Float32Array(itemCount * CHANNELS);
    this.items = new Int32Array(itemCount);
    this.startOf = new Int32Array(itemCount).fill(-1);
    this.chosen = new Int32Array(itemCount);
    this.grades = new Uint8Array(itemCount);
  }

  /** Where the item's sums start. */
  at(item: number): number {
    if (this.startOf[item] < 0) {
      this.startOf[item] = this.size * CHANNELS;
      this.items[this.size++] = item;
    }
    return this.startOf[item];
  }

  /**
   * Writes the items that are strongest in the first channel as a row. One with a 0 in `preferred` only gets room that
   * is left over. The tally is then empty.
   */
  store(rows: LinkRows, row: number, preferred?: Uint8Array): void {
    const { sums, items, chosen, grades, size } = this;
    let count = 0;
    for (let place = 0; place < size; place++) {
      this.startOf[items[place]] = -1;
      chosen[count] = place;
      grades[count] = packStrength(sums[place * CHANNELS]);
      if (grades[count] === 0) continue;
      if (preferred && !preferred[items[place]]) grades[count] = 0;
      count++;
    }
    rows.sizes[row] = keepStrongest(chosen, grades, count, rows.width);
    for (let link = 0, at = row * rows.width; link < rows.sizes[row]; link++, at++) {
      rows.items[at] = items[chosen[link]];
      for (let channel = 0; channel < CHANNELS; channel++) {
        rows.strengths[at * CHANNELS + channel] = packStrength(sums[chosen[link] * CHANNELS + channel]);
      }
    }
    sums.fill(0, 0, size * CHANNELS);
    this.size = 0;
  }
}
