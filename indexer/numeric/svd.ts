import { loadKernelWith } from "../../plugin/wasm/load.js";
import { type Dense, productInPlace, type Sparse, squaredTimes, symmetricProduct, times } from "./matrices.js";
import type { Random } from "./random.js";

const OVERSAMPLING = 8;
const POWER_STEPS = 2;

function traceOf(square: number[][]): number {
  return square.reduce((sum, row, at) => sum + row[at], 0);
}

/** The matrix whose columns are these vectors, each times its factor and padded with zeros. */
function withColumns(vectors: Float64Array[], factors: number[], height: number): Dense {
  const width = vectors.length;
  const values = new Float32Array(height * width);
  for (let column = 0; column < width; column++)
    for (let row = 0; row < Math.min(height, vectors[column].length); row++)
      values[row * width + column] = factors[column] * vectors[column][row];
  return { width, values };
}

/**
 * The matrix that makes columns orthonormal, given their products with each other: Gram–Schmidt on the products alone.
 * A column that adds only rounding noise to those before it is left out.
 */
function orthonormalising(products: number[][]): Dense {
  const floor = 1e-12 * traceOf(products);
  const kept: Float64Array[] = [];
  const factors: number[] = [];
  for (const [column, row] of products.entries()) {
    const mix = new Float64Array(column + 1).fill(1, column);
    let square = row[column];
    for (let index = 0; index < kept.length; index++)
      square -= removeOverlap(mix, row, kept[index], factors[index]) ** 2;
    if (!(square > floor)) continue;
    kept.push(mix);
    factors.push(1 / Math.sqrt(square));
  }
  return withColumns(kept, factors, products.length);
}

/** Takes from a mix of columns its part along an `earlier` one, which `factor` brings to length 1. Returns that part. */
function removeOverlap(mix: Float64Array, products: number[], earlier: Float64Array, factor: number): number {
  let overlap = 0;
  for (let at = 0; at < earlier.length; at++) overlap += factor * earlier[at] * products[at];
  for (let at = 0; at < earlier.length; at++) mix[at] -= overlap * factor * earlier[at];
  return overlap;
}

interface EigenKernel {
  orthogonalise(count: number, bytes: number, noise: number): void;
}

/**
 * The strongest eigenvectors of a symmetric matrix as columns, each over the root of its eigenvalue. Those weaker than
 * a millionth of the first are rounding noise, and are left out.
 */
function whitening(symmetric: number[][], most: number): Dense & { roots: number[] } {
  const { length } = symmetric;
  const stride = length + (length % 2);
  const { run, arrays } = loadKernelWith<EigenKernel>("eigen")({ rows: [Float64Array, length * stride] });
  const rows = symmetric.map((_, row) => arrays.rows.subarray(row * stride, (row + 1) * stride));
  for (const [index, row] of rows.entries()) row.set(symmetric[index]);
  run.orthogonalise(length, 8 * stride, (1e-14 * traceOf(symmetric)) ** 2);
  const kept = rows
    .map((row) => ({ row, eigenvalue: Math.hypot(...row) }))
    .sort((a, b) => b.eigenvalue - a.eigenvalue)
    .filter(({ eigenvalue }, index, [first]) => index < most && eigenvalue > 1e-6 * first.eigenvalue);
  const factors = kept.map(({ eigenvalue }) => eigenvalue ** -1.5);
  return {
    ...withColumns(
      kept.map(({ row }) => row),
      factors,
      length,
    ),
    roots: kept.map(({ eigenvalue }) => Math.sqrt(eigenvalue)),
  };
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
