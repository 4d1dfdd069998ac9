import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { arrangeReviews, scanOutwards } from "../../plugin/explain/item-reviews.js";

/** Vectors of four numbers around one line, `width` from it. */
function planted(count, width, random) {
  const point = () => {
    const along = random();
    return [1, -2, 0.5, 1].map((slope) => slope * along + width * random());
  };
  const numbers = Int32Array.from({ length: count }, (_, row) => row);
  const vectors = Float32Array.from(Array.from(numbers, point).flat());
  const reviews = arrangeReviews({ numbers, vectors, ratings: numbers, telling: new Uint8Array(count) }, 4, numbers);
  const target = Float32Array.from(point());
  const distanceOf = (row) => Math.hypot(...target.map((value, at) => value - vectors[4 * row + at]));
  let [nearest, least, visited] = [-1, Infinity, 0];
  scanOutwards(reviews, target, (squares, first) => {
    for (const [at, square] of squares.entries())
      if (square < least) [nearest, least] = [reviews.numbers[first + at], square];
    visited += squares.length;
    return least;
  });
  return { found: distanceOf(nearest), exact: Math.min(...Array.from(numbers, distanceOf)), visited };
}

test("an item's nearest review is the one that a full scan finds", () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 1500 }),
    fc.constantFrom(0, 0.01, 3),
    fc.nat(),
    (count, width, seed) => {
      const { found, exact } = planted(count, width, seededRandom(seed));
      expect(found).toBeCloseTo(exact, 5);
    },
  );
  fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 100) });
});

test("of a bestseller's many reviews, few are read", () => {
  expect(planted(50_000, 0.01, seededRandom(1)).visited).toBeLessThan(1_000);
});
