// A network with one hidden layer that scores rows of features.

import { addTo, mulAdd, sumLanes } from "../wasm/lanes.as";
import { UNITS } from "./kernel-constants";

export let weights: usize = 0;
export let rows: usize = 0;
export let hidden: usize = 0;
export let scores: usize = 0;
/** In bytes: where each row starts, and where in a row each feature that the network reads is. */
export let rowOffsets: usize = 0;
export let columnOffsets: usize = 0;

/** The bytes in a row of the hidden layer. */
const LAYER = 4 * UNITS;

/**
 * out += a × b for 16 units, where a[i][k] is the cell of `rows` at the offset outer[i] + inner[k]. Two rows at a time
 * share their loads of b, so an odd last row is followed by a spare one.
 */
function multiply(outer: usize, count: i32, inner: usize, length: i32, b: usize, out: usize): void {
  for (let row = 0; row < count; row += 2, outer += 8, out += 2 * LAYER) {
    const upperRow = rows + load<usize>(outer);
    const lowerRow = rows + load<usize>(outer, 4);
    let first = f32x4.splat(0);
    let second = first;
    let third = first;
    let fourth = first;
    let fifth = first;
    let sixth = first;
    let seventh = first;
    let eighth = first;
    for (let left = inner, right = b, end = b + LAYER * length; right < end; left += 4, right += LAYER) {
      const offset = load<usize>(left);
      const upper = v128.load32_splat(upperRow + offset);
      const lower = v128.load32_splat(lowerRow + offset);
      let units = v128.load(right);
      first = mulAdd(upper, units, first);
      fifth = mulAdd(lower, units, fifth);
      units = v128.load(right, 16);
      second = mulAdd(upper, units, second);
      sixth = mulAdd(lower, units, sixth);
      units = v128.load(right, 32);
      third = mulAdd(upper, units, third);
      seventh = mulAdd(lower, units, seventh);
      units = v128.load(right, 48);
      fourth = mulAdd(upper, units, fourth);
      eighth = mulAdd(lower, units, eighth);
    }
    inline.always(addUnits(out, first, second, third, fourth));
    inline.always(addUnits(out + LAYER, fifth, sixth, seventh, eighth));
  }
}

function addUnits(out: usize, first: v128, second: v128, third: v128, fourth: v128): void {
  addTo(out, first);
  addTo(out + 16, second);
  addTo(out + 32, third);
  addTo(out + 48, fourth);
}

/** Which of four units pass their input on: those above zero, and always the very first, which is linear. */
function passing(inputs: v128, at: i32): v128 {
  return v128.or(f32x4.gt(inputs, f32x4.splat(0)), i32x4.replace_lane(i32x4.splat(0), 0, at ? 0 : -1));
}

/** scores = relu(rows × W) · v, where `weights` holds v and then W. Leaves rows × W in `hidden`. */
export function forward(count: i32, columns: i32): void {
  memory.fill(hidden, 0, (count + 1) * LAYER);
  for (let at = 0; at < LAYER; at += 64)
    multiply(rowOffsets, count, columnOffsets, columns, weights + LAYER + at, hidden + at);
  scoreHidden(count, weights);
}

/** scores = relu(hidden) · v */
export function scoreHidden(count: i32, v: usize): void {
  for (let own = hidden, score = scores, end = score + 4 * count; score < end; own += LAYER, score += 4) {
    let sum = f32x4.splat(0);
    for (let at = 0; at < LAYER; at += 16) {
      const inputs = v128.load(own + at);
      sum = mulAdd(v128.and(inputs, inline.always(passing(inputs, at))), v128.load(v + at), sum);
    }
    store<f32>(score, sumLanes(sum));
  }
}

// Exported apart, or the compiler warns that JavaScript cannot pass a v128.
export { LAYER, multiply, passing };
