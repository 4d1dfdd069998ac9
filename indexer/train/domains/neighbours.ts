import { groupRows, type RowGroups } from "../../../plugin/numeric/groups.js";
import { TopK } from "../../../plugin/numeric/top-k.js";
import { normalise, rowOf } from "../../../plugin/numeric/vectors.js";
import { QUANTISATION_STEPS } from "../../../plugin/search/model.js";
import { loadKernelWith } from "../../../plugin/wasm/load.js";
import { permutation, type Random } from "../../numeric/random.js";
import { sharedArray } from "../../numeric/shared-arrays.js";
import { type Embedding, toByte } from "./embedding.js";

/** Each item's nearest by text, nearest first: those of item i start at `i * width`. Short lists are padded with −1. */
export interface TextNeighbours {
  width: number;
  items: Int32Array;
  /** Cosines. */
  similarities: Float32Array;
}

const WIDTH = 20;
/** An item is compared with this many times √n others, or with all where there are few. */
const PROBES = 8;
const FEW = 2_000;
const ROUNDS = 2;

/** Below any product of two unit vectors as bytes. */
const LOWEST = -(2 ** 30);

interface NeighboursKernel {
  aim(row: number, width: number): void;
  nextAbove(row: number, end: number, width: number, least: number): number;
}

/** Unit vectors at a byte a dimension, which are compared with one of them at a time. */
class ByteVectors {
  private readonly run: NeighboursKernel;
  private readonly arrays: { rows: Uint8Array; product: Int32Array };

  constructor(
    count: number,
    private readonly width: number,
  ) {
    const { run, arrays } = loadKernelWith<NeighboursKernel>("neighbours")({
      rows: [Uint8Array, count * width],
      query: [Uint16Array, width],
      product: [Int32Array, 1],
    });
    [this.run, this.arrays] = [run, arrays];
  }

  /** Writes these rows of `vectors` from the row `first` on. */
  write(first: number, vectors: Float32Array, picked: ArrayLike<number>): void {
    const { width, arrays } = this;
    for (let index = 0, at = first * width; index < picked.length; index++) {
      for (let from = picked[index] * width, end = from + width; from < end; from++)
        arrays.rows[at++] = toByte(vectors[from] * QUANTISATION_STEPS);
    }
  }

  /** Of the rows from `start` up to `end`, the nearest to the row `own`. */
  nearest(own: number, start: number, end: number): number {
    const { run, arrays, width } = this;
    run.aim(own, width);
    let best = start;
    for (
      let row = run.nextAbove(start, end, width, LOWEST);
      row < end;
      row = run.nextAbove(row + 1, end, width, arrays.product[0])
    )
      best = row;
    return best;
  }

  /** Offers each of the rows from `start` up to `end`, scored by its product with the row `own`, if that is above `least`. */
  offer(top: TopK, own: number, start: number, end: number, least: number): void {
    const { run, arrays, width } = this;
    run.aim(own, width);
    for (let row = start; row < end; row++) {
      row = run.nextAbove(row, end, width, Math.max(least, top.floor));
      if (row < end && row !== own) top.offer(row, arrays.product[0]);
    }
  }
}

/** Spherical k-means from a random start. Leaves the centres in `bytes`, after a row for each vector. */
function cluster(
  { keys, vectors, dimensions }: Embedding,
  bytes: ByteVectors,
  count: number,
  random: Random,
): RowGroups {
  const { length } = keys;
  const nearest = new Int32Array(length);
  bytes.write(0, vectors, Array.from(keys.keys()));
  bytes.write(length, vectors, permutation(length, random).subarray(0, count));
  for (let round = 0; ; round++) {
    for (let row = 0; row < length; row++) nearest[row] = bytes.nearest(row, length, length + count) - length;
    if (round === ROUNDS) return groupRows(nearest, count);
    const sums = new Float32Array(count * dimensions);
    for (let row = 0; row < length; row++)
      for (let at = 0; at < dimensions; at++) sums[nearest[row] * dimensions + at] += vectors[row * dimensions + at];
    const centres = Array.from({ length: count }, (_, centre) => centre);
    for (const centre of centres) normalise(rowOf(sums, dimensions, centre));
    bytes.write(length, sums, centres);
  }
}

/** Each item's nearest in a space whose dimensions are a multiple of 16, sought in the nearest of √n clusters. */
export function nearestNeighbours(embedding: Embedding, itemCount: number, random: Random): TextNeighbours {
  const { keys, vectors, dimensions } = embedding;
  const { length } = keys;
  const items = sharedArray(Int32Array, itemCount * WIDTH).fill(-1);
  const similarities = sharedArray(Float32Array, itemCount * WIDTH);
  if (length === 0) return { width: WIDTH, items, similarities };
  const [count, budget] = length <= FEW ? [1, FEW] : [1, PROBES].map((times) => Math.ceil(times * Math.sqrt(length)));
  const bytes = new ByteVectors(length + count, dimensions);
  const { starts, rows } = cluster(embedding, bytes, count, random);
  // Cluster by cluster, so that each is one run of rows.
  bytes.write(0, vectors, rows);
  const [centres, top] = [new TopK(2 * PROBES), new TopK(WIDTH)];
  for (let own = 0; own < length; own++) {
    bytes.offer(centres, own, length, length + count, LOWEST);
    let left = budget;
    for (const centre of centres.take().keys) {
      const start = starts[centre - length];
      const end = Math.min(starts[centre - length + 1], start + left);
      bytes.offer(top, own, start, end, 0);
      left -= end - start;
      if (left === 0) break;
    }
    const nearest = top.take();
    for (let rank = 0, at = keys[rows[own]] * WIDTH; rank < nearest.keys.length; rank++, at++) {
      items[at] = keys[rows[nearest.keys[rank]]];
      similarities[at] = Math.min(1, nearest.scores[rank] / QUANTISATION_STEPS ** 2);
    }
  }
  return { width: WIDTH, items, similarities };
}
