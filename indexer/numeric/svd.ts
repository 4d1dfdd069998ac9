import { EigenvalueDecomposition } from "ml-matrix";
import { type Dense, productInPlace, type Sparse, squaredTimes, symmetricProduct, times } from "./matrices.js";
import type { Random } from "./random.js";

const OVERSAMPLING = 8;
const POWER_STEPS = 2;

/**
 * The matrix that makes columns orthonormal, given their products with each other: Gram–Schmidt on the products alone.
 * A column that adds only rounding noise to those before it is left out.
 */
function orthonormalising(products: number[][]): Dense {
  const floor = 1e-12 * products.reduce((sum, row, at) => sum + row[at], 0);
  const kept: Float64Array[] = [];
  products.forEach((row, column) => {
    const mix = new Float64Array(products.length);
    mix[column] = 1;
    let square = row[column];
    for (const earlier of kept) {
      let overlap = 0;
      for (let at = 0; at < column; at++) overlap += earlier[at] * row[at];
      for (let at = 0; at < column; at++) mix[at] -= overlap * earlier[at];
      square -= overlap ** 2;
    }
    if (square > floor) kept.push(mix.map((value) => value / Math.sqrt(square)));
  });
  return { width: kept.length, values: Float32Array.from(products.flatMap((_, row) => kept.map((mix) => mix[row]))) };
}

/**
 * The strongest eigenvectors of a symmetric matrix as columns, each over the root of its eigenvalue. Those weaker than
 * a millionth of the first are rounding noise, and are left out.
 */
function whitening(symmetric: number[][], most: number): Dense & { roots: number[] } {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(symmetric, { assumeSymmetric: true });
  const kept = [...realEigenvalues.keys()]
    .sort((a, b) => realEigenvalues[b] - realEigenvalues[a])
    .filter((column, index, order) => index < most && realEigenvalues[column] > 1e-6 * realEigenvalues[order[0]]);
  const roots = kept.map((column) => Math.sqrt(realEigenvalues[column]));
  const rows = symmetric.flatMap((_, row) => kept.map((column, at) => eigenvectorMatrix.get(row, column) / roots[at]));
  return { width: kept.length, values: Float32Array.from(rows), roots };
}

/**
 * The randomised SVD of Halko, Martinsson and Tropp: matrix ≈ left × diag(singular) × rightᵀ, largest first. It gives
 * fewer than `rank` where the matrix has fewer. The right vectors times their singular values are matrixᵀ × left.
 */
export function truncatedSvd(matrix: Sparse, rank: number, random: Random): { left: Dense; singular: number[] } {
  const height = matrix.starts.length - 1;
  if (matrix.values.length === 0) return { left: { width: 0, values: new Float32Array() }, singular: [] };
  const width = Math.min(rank, height, matrix.width) + OVERSAMPLING;
  let basis: Dense = { width, values: new Float32Array(matrix.width * width) };
  for (let at = 0; at < basis.values.length; at++) basis.values[at] = random() - 0.5;
  for (let step = 0; step < POWER_STEPS; step++) {
    const image = squaredTimes(matrix, basis, basis);
    basis = productInPlace(image, orthonormalising(symmetricProduct(image, image)));
  }
  const rotation = whitening(symmetricProduct(basis, squaredTimes(matrix, basis)), rank);
  return { left: times(matrix, productInPlace(basis, rotation)), singular: rotation.roots };
}
