import { partitionPoint } from "../../numeric/binary-search.js";
import { ResidentVectors } from "../../numeric/distances.js";
import { pickVectors } from "../../numeric/vectors.js";
import type { DistinctVectors } from "../contract/distinct.js";

// TransRev's review vectors lie close to one line, from praise to complaint. Two vectors are at least as far apart as their
// positions on any axis, so with the vectors sorted along that line, an exact scan can start at the query's position
// and stop where the axis alone puts a block beyond the worst neighbour kept:
//
//   ──┼────┼────┼─3──┼─1─q┼─2──┼────┼──►

const BLOCK_ROWS = 128;
/** Distances are summed in 32 bits, so they may fall a little short of the bound. */
const ROUNDING = 0.999;
const AXIS_SAMPLE = 1000;
const AXIS_ROUNDS = 8;

/** Returns the squared distance beyond which no more rows are wanted. */
type Visit = (row: number, squared: number) => number;

/** Distinct vectors, ascending along a unit `axis`. */
export class SortedVectors extends ResidentVectors {
  constructor(
    readonly count: number,
    readonly axis: Float64Array,
  ) {
    super(count, axis.length);
  }

  /** Visits at least the nearest rows, and returns how many rows it went over. */
  search(query: Float32Array, visit: Visit): number {
    const { count, axis, vectors } = this;
    const position = positionOf(query, 0, axis);
    const gapTo = (row: number): number => positionOf(vectors, row, axis) - position;
    let low = partitionPoint((row) => gapTo(row) < 0, 0, count);
    let high = low;
    this.aim(query);
    for (let limit = Infinity; low > 0 || high < count; ) {
      const below = low > 0 ? gapTo(low - 1) ** 2 : Infinity;
      const above = high < count ? gapTo(high) ** 2 : Infinity;
      if (ROUNDING * Math.min(below, above) > limit) break;
      // Blocks grow, so that a scan which cannot stop early reads memory in long runs.
      const rows = BLOCK_ROWS + ((high - low) >> 3);
      const [from, to] = below < above ? [Math.max(0, low - rows), low] : [high, Math.min(count, high + rows)];
      limit = this.scan(from, to, limit, visit);
      low = Math.min(low, from);
      high = Math.max(high, to);
    }
    return high - low;
  }

  private scan(from: number, to: number, within: number, visit: Visit): number {
    let limit = within;
    for (let row = this.nextWithin(from, to, limit); row < to; row = this.nextWithin(row + 1, to, limit))
      limit = visit(row, this.squared);
    return limit;
  }
}

export interface SortedSpace extends Pick<DistinctVectors, "starts" | "keys"> {
  sorted: SortedVectors;
}

/** One more than the highest key. */
export function keyRangeOf(keys: Int32Array): number {
  let range = 0;
  for (let at = 0; at < keys.length; at++) if (keys[at] >= range) range = keys[at] + 1;
  return range;
}

export function sortAlongAxis(distinct: DistinctVectors, dimensions: number): SortedSpace {
  const { count, vectors } = distinct;
  const axis = mainAxis(distinct, dimensions);
  const positions = new Float64Array(count).map((_, row) => positionOf(vectors, row, axis));
  const order = new Int32Array(count).map((_, row) => row).sort((a, b) => positions[a] - positions[b]);
  const sorted = new SortedVectors(count, axis);
  const starts = new Int32Array(count + 1);
  const keys = new Int32Array(distinct.keys.length);
  pickVectors(vectors, dimensions, order, sorted.vectors);
  for (let index = 0, end = 0; index < count; index++) {
    const row = order[index];
    for (let at = distinct.starts[row]; at < distinct.starts[row + 1]; at++) keys[end++] = distinct.keys[at];
    starts[index + 1] = end;
  }
  return { sorted, starts, keys };
}

function positionOf(vectors: Float32Array, row: number, axis: Float64Array): number {
  let position = 0;
  for (let at = 0; at < axis.length; at++) position += axis[at] * vectors[row * axis.length + at];
  return position;
}

/** The direction of greatest variance, by power iteration on a sample. Any other would be slower, but as exact. */
function mainAxis({ count, vectors }: DistinctVectors, dimensions: number): Float64Array {
  const size = Math.min(count, AXIS_SAMPLE);
  const rows = Array.from({ length: size }, (_, n) => Math.floor((n * count) / size));
  let axis = unit(new Float64Array(dimensions).map((_, at) => Math.sin(at + 1)));
  for (let round = 0; round < AXIS_ROUNDS; round++) {
    const positions = rows.map((row) => positionOf(vectors, row, axis));
    const mean = positions.reduce((sum, position) => sum + position, 0) / size;
    const next = new Float64Array(dimensions);
    for (let n = 0; n < size; n++) {
      for (let at = 0; at < dimensions; at++) next[at] += (positions[n] - mean) * vectors[rows[n] * dimensions + at];
    }
    if (next.some(Boolean)) axis = unit(next);
  }
  return axis;
}

function unit(vector: Float64Array): Float64Array {
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}
