import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { expect, test } from "vitest";
import { SparseBuilder, transposedTimes } from "../../indexer/numeric/matrices.js";
import { seededRandom } from "../../indexer/numeric/random.js";
import { truncatedSvd } from "../../indexer/numeric/svd.js";
import { nearestNeighbours } from "../../indexer/train/domains/neighbours.js";
import { ppmi } from "../../indexer/train/domains/ppmi.js";
import { normalise, rowOf } from "../../plugin/numeric/vectors.js";

function sparse(rows) {
  const builder = new SparseBuilder(rows[0].length, rows.flat().length);
  for (const row of rows) {
    for (const [column, value] of row.entries()) if (value) builder.add(column, value);
    builder.endRow();
  }
  return builder.build();
}

test("PPMI is the formula, with context counts raised to 0.75", () => {
  const { starts, columns, values } = ppmi(
    sparse([
      [15, 1],
      [0, 1],
    ]),
  );
  expect([[...starts], [...columns]]).toEqual([
    [0, 1, 2],
    [0, 1],
  ]);
  expect(values[0]).toBeCloseTo(Math.log(15 / 15 / (8 / 9)));
  expect(values[1]).toBeCloseTo(Math.log(1 / 2 / (1 / 9)));
});

test.each([
  [200, 90, 6, 6],
  [30, 7, 96, 7],
  [5, 40, 96, 5],
])("the randomised SVD of %i by %i agrees with the exact one", (height, width, rank, kept) => {
  const random = seededRandom(1);
  const rows = Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column) => (random() < (row % 6 === column % 6 ? 0.9 : 0.05) ? 1 + random() : 0)),
  );
  const exact = new SingularValueDecomposition(new Matrix(rows), { autoTranspose: true });
  const { left, singular } = truncatedSvd(sparse(rows), rank, random);
  expect(singular).toHaveLength(kept);
  for (const [index, value] of singular.entries()) expect(value / exact.diagonal[index]).toBeCloseTo(1, 2);
  // Signs are arbitrary, so the products between the columns' vectors are compared.
  const ours = Matrix.from1DArray(width, kept, [...transposedTimes(sparse(rows), left).values]);
  const theirs = exact.rightSingularVectors
    .subMatrix(0, width - 1, 0, kept - 1)
    .mulRowVector(exact.diagonal.slice(0, kept));
  const [a, b] = [ours, theirs].map((vectors) => vectors.mmul(vectors.transpose()));
  expect(Matrix.sub(a, b).norm() / b.norm()).toBeLessThan(0.02);
});

test("in a large catalogue each item's text neighbours are of its own kind, and one without text has none", () => {
  const [count, dimensions, kinds] = [3_000, 32, 100];
  const random = seededRandom(1);
  const centres = new Float32Array(kinds * dimensions).map(() => random() - 0.5);
  const vectors = new Float32Array(count * dimensions).map(
    (_, at) => centres[at % centres.length] + 0.3 * (random() - 0.5),
  );
  const keys = Int32Array.from({ length: count }, (_, item) => item);
  for (const item of keys) normalise(rowOf(vectors, dimensions, item));
  const { width, items } = nearestNeighbours({ keys, vectors, dimensions }, count + 1, random);
  const right = items.filter((other, at) => {
    const item = Math.floor(at / width);
    return other !== item && other % kinds === item % kinds;
  });
  expect(right.length / (count * width)).toBeGreaterThan(0.99);
  expect([...items.subarray(count * width)]).toEqual(new Array(width).fill(-1));
});
