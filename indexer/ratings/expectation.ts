import type { Expectation } from "../../plugin/ratings/marks.js";

/** The least-squares line of a mark against the rating, over the reviews whose mark is not NaN. */
export function expectationOf(rating: Float32Array, markAt: (row: number) => number): Expectation {
  let [count, x, y, xx, xy] = [1e-9, 0, 0, 0, 0];
  for (let row = 0; row < rating.length; row++) {
    const mark = markAt(row);
    if (Number.isNaN(mark)) continue;
    count++;
    x += rating[row];
    y += mark;
    xx += rating[row] ** 2;
    xy += rating[row] * mark;
  }
  // The 1 keeps the slope at zero where all ratings are equal.
  const slope = (xy - (x * y) / count) / (1 + xx - (x * x) / count);
  return { slope, intercept: (y - slope * x) / count };
}
