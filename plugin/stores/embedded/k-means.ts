// Groups vectors into small clusters. k-means splits them into a few groups, and each group again while it is too
// large, so a vector is compared with some dozens of centres however many clusters there are.

import { squaredDistances } from "../../numeric/distances.js";
import { groupRows, rowsOf } from "../../numeric/groups.js";
import { pickVectors, rowOf } from "../../numeric/vectors.js";

const BRANCHES = 48;
/** The centres are fitted on an even sample of this many rows for each. */
const SAMPLED = 48;
const ROUNDS = 6;

function evenSample(rows: Int32Array, count: number): Int32Array {
  if (count >= rows.length) return rows;
  return Int32Array.from({ length: count }, (_, index) => rows[Math.floor(((index + 0.5) * rows.length) / count)]);
}

/** Writes the mean of the vectors at these rows. */
export function writeMean(vectors: Float32Array, rows: Int32Array, mean: Float32Array): void {
  const sum = new Float64Array(mean.length);
  for (const row of rows) for (let at = 0; at < sum.length; at++) sum[at] += vectors[row * sum.length + at];
  for (let at = 0; at < sum.length; at++) mean[at] = sum[at] / rows.length;
}

/** For each centre, the rows that are nearest to it. */
function assign(vectors: Float32Array, dimensions: number, rows: Int32Array, centres: Float32Array): Int32Array[] {
  const nearest = new Int32Array(rows.length);
  for (let index = 0; index < rows.length; index++) {
    const squared = squaredDistances(rowOf(vectors, dimensions, rows[index]), centres);
    for (let centre = 1; centre < squared.length; centre++)
      if (squared[centre] < squared[nearest[index]]) nearest[index] = centre;
  }
  const groups = groupRows(nearest, centres.length / dimensions);
  for (let index = 0; index < rows.length; index++) groups.rows[index] = rows[groups.rows[index]];
  return Array.from({ length: centres.length / dimensions }, (_, centre) => rowsOf(groups, centre));
}

/** Splits the rows into clusters of about `size`. None is empty, or more than twice as large. */
export function cluster(vectors: Float32Array, dimensions: number, rows: Int32Array, size: number): Int32Array[] {
  if (rows.length <= 2 * size) return [rows];
  const count = Math.min(BRANCHES, Math.round(rows.length / size));
  const sample = evenSample(rows, SAMPLED * count);
  const centres = pickVectors(vectors, dimensions, evenSample(rows, count));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [centre, members] of assign(vectors, dimensions, sample, centres).entries())
      if (members.length > 0) writeMean(vectors, members, rowOf(centres, dimensions, centre));
  }
  let groups = assign(vectors, dimensions, rows, centres).filter(({ length }) => length > 0);
  // Vectors that rounding cannot tell apart are halved instead.
  if (groups.length === 1) groups = [rows.subarray(0, rows.length >> 1), rows.subarray(rows.length >> 1)];
  return groups.flatMap((group) => cluster(vectors, dimensions, group, size));
}
