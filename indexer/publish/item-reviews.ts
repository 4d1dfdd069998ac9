import { pickVectors } from "../../plugin/groups.js";
import { squaredDistances } from "../../plugin/kernels/scan.js";
import type { ItemReviews } from "../../plugin/reviews/tables.js";
import { topPlaces } from "../../plugin/top.js";

type Columns = Omit<ItemReviews, "ratings" | "positions"> & { ratings: ArrayLike<number> };

/** These rows, of which there is at least one, in the order of their distance from an outermost review. */
export function arrangeReviews(all: Columns, dimensions: number, rows: Int32Array): ItemReviews {
  const vectors = pickVectors(all.vectors, dimensions, rows);
  const squaresFrom = (place: number): Float32Array =>
    squaredDistances(vectors.subarray(place * dimensions, (place + 1) * dimensions), vectors);
  const squares = squaresFrom(topPlaces(squaresFrom(0), 1)[0]);
  const order = rows.map((_, place) => place).sort((a, b) => squares[a] - squares[b] || a - b);
  const sorted = order.map((place) => rows[place]);
  const floats = new Float32Array(rows.length);
  return {
    numbers: sorted.map((row) => all.numbers[row]),
    ratings: floats.map((_, place) => all.ratings[sorted[place]]),
    telling: new Uint8Array(rows.length).map((_, place) => all.telling[sorted[place]]),
    vectors: pickVectors(vectors, dimensions, order),
    positions: floats.map((_, place) => Math.sqrt(squares[order[place]])),
  };
}
