import { CHANNELS, MOST_LINKS } from "../../../plugin/recommend/kernel-constants.js";
import type { ItemLinks } from "../../../plugin/recommend/model.js";
import type { ArraySpec } from "../../../plugin/wasm/load.js";
import { sharedArray } from "../../numeric/shared-arrays.js";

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

export function rowAt({ width, sizes, items, strengths }: LinkRows, row: number): ItemLinks {
  const [start, end] = [row * width, row * width + sizes[row]];
  return { items: items.subarray(start, end), strengths: strengths.subarray(start * CHANNELS, end * CHANNELS) };
}

/** The row that the kernel wrote last. */
export interface KernelRow {
  rowItems: Int32Array;
  rowStrengths: Uint8Array;
}

export function keepRow(rows: LinkRows, row: number, size: number, { rowItems, rowStrengths }: KernelRow): void {
  rows.sizes[row] = size;
  rows.items.set(rowItems.subarray(0, size), row * rows.width);
  rows.strengths.set(rowStrengths.subarray(0, size * CHANNELS), row * rows.width * CHANNELS);
}

type Tally = Record<"sums" | "blends", ArraySpec<Float32Array>> &
  Record<"tallies" | "addresses" | "met" | "chosen" | "rowItems", ArraySpec<Int32Array>> & {
    rowStrengths: ArraySpec<Uint8Array>;
  };

/** The arrays of link-rows.as.ts. */
export function tallyFor(itemCount: number): Tally {
  return {
    tallies: [Int32Array, 256],
    sums: [Float32Array, itemCount * CHANNELS],
    addresses: [Int32Array, itemCount],
    met: [Int32Array, itemCount],
    chosen: [Int32Array, itemCount],
    blends: [Float32Array, itemCount],
    rowItems: [Int32Array, MOST_LINKS],
    rowStrengths: [Uint8Array, MOST_LINKS * CHANNELS],
  };
}
