import { groupRows, type RowGroups } from "../../../plugin/numeric/groups.js";
import { byteDots } from "../../../plugin/numeric/quantised.js";
import { TopK, topIndexes } from "../../../plugin/numeric/top-k.js";
import { normalise, rowOf } from "../../../plugin/numeric/vectors.js";
import { QUANTISATION_STEPS } from "../../../plugin/search/model.js";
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

function packRows(vectors: Float32Array, dimensions: number, rows: ArrayLike<number>): Int8Array {
  const bytes = new Int8Array(rows.length * dimensions);
  for (let index = 0, at = 0; index < rows.length; index++) {
    const start = rows[index] * dimensions;
    for (let from = start; from < start + dimensions; from++) bytes[at++] = toByte(vectors[from] * QUANTISATION_STEPS);
  }
  return bytes;
}

function indexOfMax(values: Float32Array): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index;
  return best;
}

/** Spherical k-means with √n centres, from a random start. */
function cluster({ keys, vectors, dimensions }: Embedding, random: Random): { centres: Int8Array; members: RowGroups } {
  const count = keys.length <= FEW ? 1 : Math.ceil(Math.sqrt(keys.length));
  let centres = packRows(vectors, dimensions, permutation(keys.length, random).subarray(0, count));
  for (let round = 0; ; round++) {
    const nearest = keys.map((_, row) => indexOfMax(byteDots([rowOf(vectors, dimensions, row)], [centres])));
    if (round === ROUNDS) return { centres, members: groupRows(nearest, count) };
    const sums = new Float32Array(count * dimensions);
    nearest.forEach((centre, row) => {
      for (let at = 0; at < dimensions; at++) sums[centre * dimensions + at] += vectors[row * dimensions + at];
    });
    const all = Array.from({ length: count }, (_, centre) => centre);
    for (const centre of all) normalise(rowOf(sums, dimensions, centre));
    centres = packRows(sums, dimensions, all);
  }
}

/** Each item's nearest in a space whose dimensions are a multiple of 16, sought in the clusters nearest to it. */
export function nearestNeighbours(embedding: Embedding, itemCount: number, random: Random): TextNeighbours {
  const { keys, vectors, dimensions } = embedding;
  const items = sharedArray(Int32Array, itemCount * WIDTH).fill(-1);
  const similarities = sharedArray(Float32Array, itemCount * WIDTH);
  if (keys.length === 0) return { width: WIDTH, items, similarities };
  const { centres, members } = cluster(embedding, random);
  const { starts, rows } = members;
  const packed = packRows(vectors, dimensions, rows);
  const budget = keys.length <= FEW ? FEW : Math.ceil(PROBES * Math.sqrt(keys.length));
  const top = new TopK(WIDTH);
  for (const row of rows) {
    const vector = rowOf(vectors, dimensions, row);
    let left = budget;
    for (const centre of topIndexes(byteDots([vector], [centres]), 2 * PROBES)) {
      const [start, end] = [starts[centre], Math.min(starts[centre + 1], starts[centre] + left)];
      const dots = byteDots([vector], [packed.subarray(start * dimensions, end * dimensions)]);
      for (let at = start; at < end; at++) {
        if (dots[at - start] > Math.max(0, top.floor) && rows[at] !== row) top.offer(keys[rows[at]], dots[at - start]);
      }
      left -= end - start;
      if (left === 0) break;
    }
    const nearest = top.take();
    items.set(nearest.keys, keys[row] * WIDTH);
    similarities.set(
      nearest.scores.map((dot) => Math.min(1, dot / QUANTISATION_STEPS)),
      keys[row] * WIDTH,
    );
  }
  return { width: WIDTH, items, similarities };
}
