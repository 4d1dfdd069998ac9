import type { Room } from "../../plugin/kernels/load.js";
import { CHANNELS, MOST_LINKS } from "../../plugin/kernels/shapes/ranking.js";
import type { Links } from "../../plugin/ranking/model.js";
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

/** The row that the kernel wrote last. */
export interface Written {
  rowItems: Int32Array;
  rowStrengths: Uint8Array;
}

export function keepRow(rows: LinkRows, row: number, size: number, { rowItems, rowStrengths }: Written): void {
  rows.sizes[row] = size;
  rows.items.set(rowItems.subarray(0, size), row * rows.width);
  rows.strengths.set(rowStrengths.subarray(0, size * CHANNELS), row * rows.width * CHANNELS);
}

type Tally = Record<"sums" | "blends", Room<Float32Array>> &
  Record<"tallies" | "met" | "chosen" | "rowItems", Room<Int32Array>> & { rowStrengths: Room<Uint8Array> };

/** The arrays of `assembly/links/tally.ts`. */
export function tallyFor(itemCount: number): Tally {
  return {
    tallies: [Int32Array, 256],
    sums: [Float32Array, itemCount * CHANNELS],
    met: [Int32Array, itemCount],
    chosen: [Int32Array, itemCount],
    blends: [Float32Array, itemCount],
    rowItems: [Int32Array, MOST_LINKS],
    rowStrengths: [Uint8Array, MOST_LINKS * CHANNELS],
  };
}
