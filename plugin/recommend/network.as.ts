// The network as it is served: one hidden layer, in whole numbers. Inputs and weights have 16 bits, so that one
// instruction multiplies a pair of inputs into four units. Most of a candidate's pairs are zero, and are passed over.

import { mulAdd, sumLanes } from "../wasm/lanes.as";
import { INPUT_BITS, UNITS } from "./kernel-constants";

/** The bytes in the sums of a hidden layer, and in the weights of one pair of inputs. */
export const LAYER = 4 * UNITS;

/**
 * Turns features into inputs, log₂(1 + x), and leaves zeros in their place. The logarithm is linear between powers of
 * two: a float's bits are that, but for an offset and a scale. `count` is a multiple of 8.
 */
export function toInputs(features: usize, count: i32, inputs: usize): void {
  const one = f32x4.splat(1);
  const offset = i32x4.sub(one, i32x4.splat(1 << (22 - INPUT_BITS)));
  for (const end = features + 4 * count; features < end; features += 32, inputs += 16) {
    const low = i32x4.shr_s(i32x4.sub(f32x4.add(v128.load(features), one), offset), 23 - INPUT_BITS);
    const high = i32x4.shr_s(i32x4.sub(f32x4.add(v128.load(features, 16), one), offset), 23 - INPUT_BITS);
    v128.store(inputs, i16x8.narrow_i32x4_s(low, high));
    v128.store(features, i32x4.splat(0));
    v128.store(features, i32x4.splat(0), 16);
  }
}

/** A bit for each of 16 pairs of inputs that is not zero. Narrowing keeps a positive number positive. */
function presentOf16(inputs: usize): u64 {
  const low = i16x8.narrow_i32x4_s(v128.load(inputs), v128.load(inputs, 16));
  const high = i16x8.narrow_i32x4_s(v128.load(inputs, 32), v128.load(inputs, 48));
  return <u64>i8x16.bitmask(i8x16.gt_s(i8x16.narrow_i16x8_s(low, high), i8x16.splat(0)));
}

function addPair(sums: v128, pair: v128, weights: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(pair, weights));
}

/** sums = start + inputs × weights, for a multiple of 16 `pairs` of inputs. The 32 sums stay in registers meanwhile. */
export function multiply(start: usize, inputs: usize, pairs: i32, weights: usize, sums: usize): void {
  let a = v128.load(start);
  let b = v128.load(start, 16);
  let c = v128.load(start, 32);
  let d = v128.load(start, 48);
  let e = v128.load(start, 64);
  let f = v128.load(start, 80);
  let g = v128.load(start, 96);
  let h = v128.load(start, 112);
  for (; pairs > 0; pairs -= 64, inputs += 4 * 64, weights += LAYER * 64) {
    let present: u64 = 0;
    for (let at = 0; at < min(pairs, 64); at += 16) present |= inline.always(presentOf16(inputs + 4 * at)) << at;
    for (; present !== 0; present &= present - 1) {
      const index = <i32>ctz(present);
      const pair = v128.load32_splat(inputs + 4 * index);
      const own = weights + LAYER * index;
      a = addPair(a, pair, v128.load(own));
      b = addPair(b, pair, v128.load(own, 16));
      c = addPair(c, pair, v128.load(own, 32));
      // Stored here too, or V8 loads all eight weights first, and runs out of registers.
      v128.store(sums, a);
      v128.store(sums, b, 16);
      v128.store(sums, c, 32);
      d = addPair(d, pair, v128.load(own, 48));
      e = addPair(e, pair, v128.load(own, 64));
      f = addPair(f, pair, v128.load(own, 80));
      g = addPair(g, pair, v128.load(own, 96));
      h = addPair(h, pair, v128.load(own, 112));
    }
  }
  v128.store(sums, a);
  v128.store(sums, b, 16);
  v128.store(sums, c, 32);
  v128.store(sums, d, 48);
  v128.store(sums, e, 64);
  v128.store(sums, f, 80);
  v128.store(sums, g, 96);
  v128.store(sums, h, 112);
}

/** relu(sums) · output, where the very first unit is linear. */
export function scoreOf(sums: usize, output: usize): f32 {
  let score = f32x4.splat(0);
  let least = i32x4(I32.MIN_VALUE, 0, 0, 0);
  for (let at = 0; at < LAYER; at += 16) {
    score = mulAdd(f32x4.convert_i32x4_s(i32x4.max_s(v128.load(sums + at), least)), v128.load(output + at), score);
    least = i32x4.splat(0);
  }
  return sumLanes(score);
}
