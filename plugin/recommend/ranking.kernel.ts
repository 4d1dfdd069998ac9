// Scores candidates. Their features come in three parts: the row of a user and a candidate, the item's own, and the
// user's own. The first layer is a sum over the parts, so the user's is worked out once a call, and an item's is kept.

import { float, int, setInt } from "../wasm/arrays.as";
import { mulAdd } from "../wasm/lanes.as";
import { rowItems, rows } from "./feature-rows.as";
import { addFeatures, logarithm } from "./first-layer.as";
import { hidden, LAYER, scoreHidden, scores } from "./network.as";

export { tallies } from "../numeric/minifloat.as";
export * from "./candidates.as";
export * from "./feature-rows.as";
export { hidden, scores } from "./network.as";

export let itemFeatures: usize = 0;
export let userFeatures: usize = 0;
/** For each network: the weights of its output, and then those of each feature. */
export let networks: usize = 0;
/** The first layer's sums over the user's features. */
export let userUnits: usize = 0;
/** A cache of its sums over an item's features. A key stands for an item and a network, and has only one slot. */
export let itemUnits: usize = 0;
export let slotKeys: usize = 0;
/** The indexes of the candidates, the highest score first. */
export let order: usize = 0;
/** One candidate's features as the network reads them, and rows of those as bytes. */
export let inputs: usize = 0;
export let inputBytes: usize = 0;

let stride = 0;
let rowWidth = 0;
let itemWidth = 0;
let userWidth = 0;
let itemCount = 0;
let slotCount = 0;

/** `slots` is a power of two. */
export function setUp(rowStride: i32, ofRow: i32, ofItem: i32, ofUser: i32, items: i32, slots: i32): void {
  stride = rowStride;
  rowWidth = ofRow;
  itemWidth = ofItem;
  userWidth = ofUser;
  itemCount = items;
  slotCount = slots;
}

function unitsOfItem(item: i32, network: i32, weights: usize): usize {
  const key = 1 + item + network * itemCount;
  const slot = key & (slotCount - 1);
  const units = itemUnits + slot * LAYER;
  if (int(slotKeys, slot) !== key) {
    setInt(slotKeys, slot, key);
    for (let at = 0; at < LAYER; at += 16) v128.store(units + at, f32x4.splat(0));
    addFeatures(units, itemFeatures + 4 * item * itemWidth, itemWidth, weights);
  }
  return units;
}

/** Scores the candidates whose rows are written. */
export function score(count: i32, network: i32): void {
  const output = networks + network * LAYER * (1 + rowWidth + itemWidth + userWidth);
  const ofRow = output + LAYER;
  const ofItem = ofRow + LAYER * rowWidth;
  const shared = userUnits;
  memory.fill(shared, 0, LAYER);
  addFeatures(shared, userFeatures, userWidth, ofItem + LAYER * itemWidth);
  // In a loop of its own, so that the items' reads from memory overlap.
  for (let index = 0, units = hidden; index < count; index++, units += LAYER) {
    const own = inline.always(unitsOfItem(int(rowItems, index), network, ofItem));
    for (let at = 0; at < LAYER; at += 16)
      v128.store(units + at, f32x4.add(v128.load(own + at), v128.load(shared + at)));
  }
  for (let index = 0; index < count; index++)
    addFeatures(hidden + index * LAYER, rows + 4 * index * stride, rowWidth, ofRow);
  scoreHidden(count, output);
}

/** Fills `order`. A candidate's rank is the number of higher scores, or the next free one: no branch for each pair. */
export function sortByScore(count: i32): void {
  const end = scores + 4 * count;
  for (let at = 0; at < 64; at += 16) v128.store(end + at, f32x4.splat(F32.NEGATIVE_INFINITY));
  memory.fill(order, 255, 4 * count);
  for (let index = 0; index < count; index++) {
    const own = f32x4.splat(float(scores, index));
    let higher = i32x4.splat(0);
    for (let at = scores; at < end; at += 64) {
      const low = i32x4.add(f32x4.gt(v128.load(at), own), f32x4.gt(v128.load(at, 16), own));
      const high = i32x4.add(f32x4.gt(v128.load(at, 32), own), f32x4.gt(v128.load(at, 48), own));
      higher = i32x4.sub(higher, i32x4.add(low, high));
    }
    const pairs = i32x4.add(higher, v128.shuffle<i32>(higher, higher, 2, 3, 0, 1));
    let rank = i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
    while (int(order, rank) >= 0) rank++;
    setInt(order, rank, index);
  }
}

/** The last lanes run into the part that is written next. */
function writePart(column: i32, features: usize, count: i32): void {
  for (let at = 0; at < 4 * count; at += 16)
    v128.store(inputs + 4 * column + at, inline.always(logarithm(v128.load(features + at))));
}

/** Puts all three parts of one candidate's features in `inputs`. */
export function writeInputs(index: i32): void {
  writePart(0, rows + 4 * index * stride, rowWidth);
  writePart(rowWidth, itemFeatures + 4 * int(rowItems, index) * itemWidth, itemWidth);
  writePart(rowWidth + itemWidth, userFeatures, userWidth);
}

/** Rounds them to bytes, in steps of one over `steps`, as this row of `inputBytes`. Later rows are written over. */
export function writeInputBytes(index: i32, row: i32, steps: f32): void {
  const width = rowWidth + itemWidth + userWidth;
  writeInputs(index);
  // Adding 2²³ rounds a float, and leaves the whole number in its lowest bits.
  const shift = f32x4.splat(8388608);
  for (let at = 0; at < width; at += 8) {
    const low = i32x4.sub(mulAdd(v128.load(inputs + 4 * at), f32x4.splat(steps), shift), shift);
    const high = i32x4.sub(mulAdd(v128.load(inputs + 4 * at, 16), f32x4.splat(steps), shift), shift);
    const words = i16x8.narrow_i32x4_s(low, high);
    v128.store64_lane(inputBytes + row * width + at, i8x16.narrow_i16x8_u(words, words), 0);
  }
}
