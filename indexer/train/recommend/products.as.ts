// Matrix products in 16 bits, where one instruction multiplies and adds two pairs of numbers in each of four lanes.
// The right operand is `UNITS` wide, and has every two of its rows interleaved.

import { UNITS } from "../../../plugin/recommend/kernel-constants";
import { addTo, mulAdd } from "../../../plugin/wasm/lanes.as";

/** The bytes in a row of `UNITS` floats, or in two interleaved rows of 16 bits. */
export const LAYER = 4 * UNITS;
/** What the largest number of the right operand becomes. A sum of 256 products with bytes then fits in 32 bits. */
const MOST_STEPS: f32 = 32_000;

function dotAdd(a: v128, b: v128, sums: v128): v128 {
  return i32x4.add(i32x4.dot_i16x8_s(a, b), sums);
}

function addUnits(out: usize, step: f32, first: v128, second: v128, third: v128, fourth: v128): void {
  const scale = f32x4.splat(step);
  addTo(out, f32x4.mul(f32x4.convert_i32x4_s(first), scale));
  addTo(out + 16, f32x4.mul(f32x4.convert_i32x4_s(second), scale));
  addTo(out + 32, f32x4.mul(f32x4.convert_i32x4_s(third), scale));
  addTo(out + 48, f32x4.mul(f32x4.convert_i32x4_s(fourth), scale));
}

/**
 * out += a × b for 16 units, in floats, where the pair a[i][k] is at i × outer + k × inner bytes, and a whole product is
 * worth `step`. Two rows at a time share their loads of b, so an odd last row is followed by a spare one.
 */
export function multiply(
  a: usize,
  step: f32,
  outer: i32,
  count: i32,
  inner: i32,
  length: i32,
  b: usize,
  out: usize,
): void {
  for (let row = 0; row < count; row += 2, a += 2 * outer, out += 2 * LAYER) {
    let first = i32x4.splat(0);
    let second = first;
    let third = first;
    let fourth = first;
    let fifth = first;
    let sixth = first;
    let seventh = first;
    let eighth = first;
    for (let left = a, right = b, end = b + LAYER * length; right < end; left += inner, right += LAYER) {
      const upper = v128.load32_splat(left);
      const lower = v128.load32_splat(left + outer);
      let units = v128.load(right);
      first = dotAdd(upper, units, first);
      fifth = dotAdd(lower, units, fifth);
      units = v128.load(right, 16);
      second = dotAdd(upper, units, second);
      sixth = dotAdd(lower, units, sixth);
      units = v128.load(right, 32);
      third = dotAdd(upper, units, third);
      seventh = dotAdd(lower, units, seventh);
      units = v128.load(right, 48);
      fourth = dotAdd(upper, units, fourth);
      eighth = dotAdd(lower, units, eighth);
    }
    inline.always(addUnits(out, step, first, second, third, fourth));
    inline.always(addUnits(out + LAYER, step, fifth, sixth, seventh, eighth));
  }
}

/** Whole numbers in the low half of each lane. Adding 1.5 × 2²³ rounds a float to there. */
function rounded(values: v128, factor: f32): v128 {
  return mulAdd(values, f32x4.splat(factor), f32x4.splat(12582912));
}

function largestOf(from: usize, end: usize): f32 {
  let lanes = f32x4.splat(1e-12);
  for (; from < end; from += 16) lanes = f32x4.pmax(lanes, f32x4.abs(v128.load(from)));
  lanes = f32x4.pmax(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return max(f32x4.extract_lane(lanes, 0), f32x4.extract_lane(lanes, 1));
}

/** Rounds `count` pairs of rows of `UNITS` floats to 16 bits, and interleaves each pair. Returns what one step is worth. */
export function interleave(from: usize, count: i32, to: usize): f32 {
  const factor = MOST_STEPS / largestOf(from, from + 2 * count * LAYER);
  for (const end = to + count * LAYER; to < end; from += 2 * LAYER, to += LAYER) {
    for (let at = 0; at < LAYER; at += 16) {
      const upper = inline.always(rounded(v128.load(from + at), factor));
      const lower = inline.always(rounded(v128.load(from + at, LAYER), factor));
      v128.store(to + at, v128.shuffle<i16>(upper, i32x4.shl(lower, 16), 0, 9, 2, 11, 4, 13, 6, 15));
    }
  }
  return 1 / factor;
}
