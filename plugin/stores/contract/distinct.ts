import { RevectorError } from "../../common/errors.js";
import { groupRows } from "../../numeric/groups.js";
import { pickVectors } from "../../numeric/vectors.js";
import type { Space } from "./store.js";

/** A space with each vector once, in the order of their lowest keys. */
export interface DistinctVectors {
  count: number;
  vectors: Float32Array;
  /** Vector n has the keys `keys[starts[n]]` up to `keys[starts[n + 1]]`, ascending. */
  starts: Int32Array;
  keys: Int32Array;
}

/** Equal vectors ruin a neighbour graph, so both stores index these. Refuses NaN and infinities. */
export function distinctVectors(space: Space): DistinctVectors {
  checkVectors(space);
  const { dimensions, keys, vectors } = space;
  const rows = rowsByKey(keys);
  const { groups, firstRows } = groupEqual(space, rows);
  const count = firstRows.length;

  const { starts, rows: indexes } = groupRows(
    rows.map((row) => groups[row]),
    count,
  );
  return {
    count,
    vectors: pickVectors(vectors, dimensions, firstRows),
    starts,
    keys: indexes.map((index) => keys[rows[index]]),
  };
}

/** The inverse of `distinctVectors`: a vector for every key, with the keys ascending. */
export function vectorsByKey(
  distinct: Omit<DistinctVectors, "count">,
  dimensions: number,
): Pick<Space, "keys" | "vectors"> {
  const { starts, keys } = distinct;
  const groups = new Int32Array(keys.length);
  for (let group = 0; group + 1 < starts.length; group++) groups.fill(group, starts[group], starts[group + 1]);
  const rows = rowsByKey(keys);
  const vectors = pickVectors(
    distinct.vectors,
    dimensions,
    rows.map((row) => groups[row]),
  );
  return { keys: rows.map((row) => keys[row]), vectors };
}

/** Refuses a query that has no distance to the vectors of its space. */
export function checkQuery(vector: Float32Array, { name, dimensions }: Pick<Space, "name" | "dimensions">): void {
  if (vector.length !== dimensions || !vector.every(Number.isFinite)) {
    throw new RevectorError("invalid", `A query of the space "${name}" must be ${dimensions} finite numbers.`);
  }
}

function checkVectors({ name, dimensions, keys, vectors }: Space): void {
  if (vectors.length !== keys.length * dimensions) {
    throw new RevectorError("invalid", `The space "${name}" needs ${dimensions} numbers for each of its keys.`);
  }
  for (let at = 0; at < vectors.length; at++) {
    if (!Number.isFinite(vectors[at])) {
      const where = `vector ${keys[Math.floor(at / dimensions)]} of the space "${name}"`;
      throw new RevectorError("refused", `Training left ${vectors[at]} in ${where}. Nothing was published.`);
    }
  }
}

function rowsByKey(keys: Int32Array): Int32Array {
  const rows = keys.map((_, row) => row);
  return keys.every((key, row) => row === 0 || keys[row - 1] < key) ? rows : rows.sort((a, b) => keys[a] - keys[b]);
}

function groupEqual({ dimensions, vectors }: Space, rows: Int32Array): { groups: Int32Array; firstRows: Int32Array } {
  const bits = new Int32Array(vectors.buffer, vectors.byteOffset, vectors.length);
  const shift = Math.clz32(2 * rows.length + 1);
  const slots = new Int32Array(2 ** (32 - shift)).fill(-1);
  const groups = new Int32Array(rows.length);
  const firstRows = new Int32Array(rows.length);
  const equal = (a: number, b: number): boolean => {
    for (let at = 0; at < dimensions; at++)
      if (vectors[a * dimensions + at] !== vectors[b * dimensions + at]) return false;
    return true;
  };
  let count = 0;
  for (const row of rows) {
    let hash = 0;
    for (let at = row * dimensions; at < (row + 1) * dimensions; at++) {
      // 0 and −0 differ in their bits.
      hash = Math.imul((hash ^ (hash >>> 15)) + (vectors[at] === 0 ? 0 : bits[at] ^ (bits[at] >>> 16)), 0x9e3779b1);
    }
    let slot = hash >>> shift;
    while (slots[slot] >= 0 && !equal(firstRows[slots[slot]], row)) slot = (slot + 1) & (slots.length - 1);
    if (slots[slot] < 0) {
      firstRows[count] = row;
      slots[slot] = count++;
    }
    groups[row] = slots[slot];
  }
  return { groups, firstRows: firstRows.subarray(0, count) };
}
