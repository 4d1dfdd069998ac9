// The dense signals of some items. An item's row holds the number of its vectors in 4 bytes, its attribute vector and
// its vectors, a byte a dimension. A direction is floats: a vector of the overall space, then an attribute vector.

import { int, setFloat } from "../wasm/arrays.as";
import { mulAdd, sumLanes } from "../wasm/lanes.as";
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

function dot(bytes: usize, floats: usize, count: i32): f32 {
  let low = f32x4.splat(0);
  let high = f32x4.splat(0);
  for (let at = 0; at < count; at += 8) {
    const eight = v128.load8x8_s(bytes + at);
    low = mulAdd(f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(eight)), v128.load(floats + 4 * at), low);
    high = mulAdd(f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_s(eight)), v128.load(floats + 4 * at, 16), high);
  }
  return sumLanes(f32x4.add(low, high)) * (1 / <f32>QUANTISATION_STEPS);
}

/** Writes the dot product with an item's categories, and after it that with its numbers. */
function writeByAttributes(attributes: usize, direction: usize, out: usize): void {
  const floats = direction + 4 * DIMENSIONS;
  const numbers = ATTRIBUTE_DIMENSIONS - CATEGORY_DIMENSIONS;
  setFloat(out, 0, dot(attributes, floats, CATEGORY_DIMENSIONS));
  setFloat(out, 1, dot(attributes + CATEGORY_DIMENSIONS, floats + 4 * CATEGORY_DIMENSIONS, numbers));
}

/** Writes the signals of the item at this index, in the order of `DENSE_SIGNALS`, all but the last. */
export function writeSignals(item: i32, index: i32, hasNamed: bool): void {
  const row = rows + int(offsets, item);
  const attributes = row + 4;
  const own = attributes + ATTRIBUTE_DIMENSIONS;
  const out = signals + 4 * DENSE_WIDTH * index;
  let byQuery = dot(own, asked, DIMENSIONS);
  let byAnswer = dot(own, expected, DIMENSIONS);
  setFloat(out, 2, byQuery);
  setFloat(out, 3, byAnswer);
  for (let vector = 1; vector < int(row, 0); vector++) {
    byQuery = max(byQuery, dot(own + vector * DIMENSIONS, asked, DIMENSIONS));
    byAnswer = max(byAnswer, dot(own + vector * DIMENSIONS, expected, DIMENSIONS));
  }
  setFloat(out, 0, byQuery);
  setFloat(out, 1, byAnswer);
  writeByAttributes(attributes, expected, out + 4 * 5);
  if (!hasNamed) return;
  setFloat(out, 4, dot(own, named, DIMENSIONS));
  writeByAttributes(attributes, named, out + 4 * 7);
}
