// The dense signals of some items. An item's row holds the number of its vectors in 4 bytes, its attribute vector and
// its vectors, a byte a dimension. A direction is floats: a vector of the overall space, then an attribute vector.

import { byteDot, quantise } from "../numeric/quantised.as";
import { float, int, setFloat } from "../wasm/arrays.as";
import {
  ATTRIBUTE_DIMENSIONS,
  CATEGORY_DIMENSIONS,
  DENSE_WIDTH,
  DIMENSIONS,
  QUANTISATION_STEPS,
} from "./kernel-constants";

/** The rows, and by item the offset of its own among them. */
export let rows: usize = 0;
export let offsets: usize = 0;
/** The directions: the query, which has no attributes, its expected answer, and the items that it names. */
export let asked: usize = 0;
export let expected: usize = 0;
export let named: usize = 0;
/** Item after item. */
export let signals: usize = 0;
/** Each direction's attributes again, as two vectors: one with only its categories, and one with only its numbers. */
export let halves: usize = 0;
/** For each quantised vector, what a dot product with it is multiplied by: the directions, then the halves. */
export let steps: usize = 0;

const HALF_BYTES = 4 * ATTRIBUTE_DIMENSIONS;

function quantiseStep(at: i32, vector: usize, width: i32): void {
  setFloat(steps, at, quantise(vector, width) / <f32>QUANTISATION_STEPS);
}

function splitAttributes(direction: usize, half: i32): void {
  const categories = halves + half * HALF_BYTES;
  const attributes = direction + 4 * DIMENSIONS;
  const split = 4 * CATEGORY_DIMENSIONS;
  memory.fill(categories, 0, 2 * HALF_BYTES);
  memory.copy(categories, attributes, split);
  memory.copy(categories + HALF_BYTES + split, attributes + split, HALF_BYTES - split);
  quantiseStep(3 + half, categories, ATTRIBUTE_DIMENSIONS);
  quantiseStep(4 + half, categories + HALF_BYTES, ATTRIBUTE_DIMENSIONS);
}

/** Rewrites the directions in 16 bits a dimension, as `writeSignals` needs them. */
export function prepare(): void {
  splitAttributes(expected, 0);
  splitAttributes(named, 2);
  quantiseStep(0, asked, DIMENSIONS);
  quantiseStep(1, expected, DIMENSIONS);
  quantiseStep(2, named, DIMENSIONS);
}

/** The highest dot product of a quantised vector with any of `count` rows. */
function highestDot(vector: usize, step: f32, bytes: usize, width: i32, count: i32): f32 {
  if (step === 0) return 0;
  let highest = i32.MIN_VALUE;
  for (let row = 0; row < count; row++)
    highest = max(highest, inline.always(byteDot(vector, bytes + row * width, width)));
  return step * <f32>highest;
}

/** Writes the signals of the item at this index, in the order of `DENSE_SIGNALS`, all but the last. */
export function writeSignals(item: i32, index: i32): void {
  const row = rows + int(offsets, item);
  const attributes = row + 4;
  const own = attributes + ATTRIBUTE_DIMENSIONS;
  const out = signals + 4 * DENSE_WIDTH * index;
  setFloat(out, 0, highestDot(asked, float(steps, 0), own, DIMENSIONS, int(row, 0)));
  setFloat(out, 1, highestDot(expected, float(steps, 1), own, DIMENSIONS, int(row, 0)));
  setFloat(out, 2, highestDot(asked, float(steps, 0), own, DIMENSIONS, 1));
  setFloat(out, 3, highestDot(expected, float(steps, 1), own, DIMENSIONS, 1));
  setFloat(out, 4, highestDot(named, float(steps, 2), own, DIMENSIONS, 1));
  for (let half = 0; half < 4; half++)
    setFloat(
      out,
      5 + half,
      highestDot(halves + half * HALF_BYTES, float(steps, 3 + half), attributes, ATTRIBUTE_DIMENSIONS, 1),
    );
}
