import { EigenvalueDecomposition } from "ml-matrix";
import type { Random } from "../random.js";
import { type Dense, product, type Sparse, symmetricProduct, times, transposedTimes } from "./matrices.js";

const OVERSAMPLING = 8;
const POWER_STEPS = 2;

/**
 * The strongest eigenvectors of a symmetric matrix as columns, each over the root of its eigenvalue. Those weaker than
 * `floor` of the first are rounding noise, and are left out.
 */
function whitening(symmetric: number[][], most: number, floor: number): Dense & { roots: number[] } {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(symmetric, { assumeSymmetric: true });
  const kept = [...realEigenvalues.keys()]
    .sort((a, b) => realEigenvalues[b] - realEigenvalues[a])
    .filter((column, place, order) => place < most && realEigenvalues[column] > floor * realEigenvalues[order[0]]);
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
  let basis: Dense = { width, values: new Float32Array(matrix.width * width).map(() => random() - 0.5) };
  const apply = (vectors: Dense): Dense => transposedTimes(matrix, times(matrix, vectors));
  for (let step = 0; step < POWER_STEPS; step++) {
    const image = apply(basis);
    basis = product(image, whitening(symmetricProduct(image, image), width, 1e-12));
  }
  const rotation = whitening(symmetricProduct(basis, apply(basis)), rank, 1e-6);
  return { left: times(matrix, product(basis, rotation)), singular: rotation.roots };
}
