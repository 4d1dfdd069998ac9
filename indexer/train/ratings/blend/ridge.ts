import { CholeskyDecomposition, Matrix } from "ml-matrix";
import type { Line } from "../../../../plugin/ratings/review-features.js";
import { loadKernel } from "../../../../plugin/wasm/load.js";

interface GramKernel {
  addGram(columns: number, count: number, bytes: number, sums: number): void;
}

/** Cases are summed this many at a time, which keeps their columns in the processor's cache. */
const BLOCK = 128;

/**
 * The sums of products of every two columns, in the lower triangle of a square. `write` puts a case's values at
 * `first`, `first + step` and so on. The last column is the target.
 */
export function gramOf(
  cases: Iterable<number>,
  columns: number,
  write: (index: number, values: Float32Array, first: number, step: number) => void,
): Float64Array {
  const kernel = loadKernel<GramKernel>("ridge", 4 * columns * BLOCK + 8 * columns ** 2);
  const values = new Float32Array(kernel.memory.buffer, 0, columns * BLOCK);
  const sums = new Float64Array(kernel.memory.buffer, values.byteLength, columns ** 2);
  let filled = 0;
  const flush = (): void => {
    kernel.addGram(0, columns, 4 * BLOCK, sums.byteOffset);
    values.fill(0);
    filled = 0;
  };
  for (const index of cases) {
    write(index, values, filled++, BLOCK);
    if (filled === BLOCK) flush();
  }
  flush();
  return sums;
}

/** The weights that minimise ‖Xw − y‖² + Σ penalty_j w_j². Every penalty is positive. */
export function solveRidge(gram: Float64Array, penalties: readonly number[]): number[] {
  const terms = penalties.length;
  const at = (i: number, j: number): number => gram[Math.max(i, j) * (terms + 1) + Math.min(i, j)];
  const normal = Matrix.diag(penalties);
  for (let i = 0; i < terms; i++) for (let j = 0; j < terms; j++) normal.set(i, j, normal.get(i, j) + at(i, j));
  const target = Matrix.columnVector(penalties.map((_, term) => at(terms, term)));
  return new CholeskyDecomposition(normal).solve(target).to1DArray();
}

/** ‖Xw − y‖² */
export function sumOfSquares(gram: Float64Array, weights: readonly number[]): number {
  const all = [...weights, -1];
  let sum = 0;
  for (let i = 0; i < all.length; i++) {
    for (let j = 0; j <= i; j++) sum += (i === j ? 1 : 2) * all[i] * all[j] * gram[i * all.length + j];
  }
  return sum;
}

/** The least-squares line of a feature against the rating, over the reviews whose feature is not NaN. */
export function fitLine(rating: Float32Array, featureAt: (row: number) => number): Line {
  let [count, x, y, xx, xy] = [1e-9, 0, 0, 0, 0];
  for (let row = 0; row < rating.length; row++) {
    const feature = featureAt(row);
    if (Number.isNaN(feature)) continue;
    count++;
    x += rating[row];
    y += feature;
    xx += rating[row] ** 2;
    xy += rating[row] * feature;
  }
  // The 1 keeps the slope at zero where all ratings are equal.
  const slope = (xy - (x * y) / count) / (1 + xx - (x * x) / count);
  return { slope, intercept: (y - slope * x) / count };
}
