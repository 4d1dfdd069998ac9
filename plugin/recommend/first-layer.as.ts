// The network's first layer as it is served. Most features of a candidate are zero, so only the others are multiplied.

import { mulAdd } from "../wasm/lanes.as";
import { LAYER } from "./network.as";

/** A smaller feature counts as zero. Training rounds far larger ones to zero. */
const NEGLIGIBLE: f32 = 1.0 / 256;

/** log₂(1 + x), linear between powers of two: a float's bits are that, but for a shift and a scale. */
function logarithm(features: v128): v128 {
  const one = f32x4.splat(1);
  return f32x4.mul(f32x4.convert_i32x4_s(i32x4.sub(f32x4.add(features, one), one)), f32x4.splat(1.0 / 8388608));
}

/** A bit for each of 16 features that is not negligible. */
function presentOf16(features: usize): u64 {
  const least = f32x4.splat(NEGLIGIBLE);
  const low = i16x8.narrow_i32x4_s(f32x4.gt(v128.load(features), least), f32x4.gt(v128.load(features, 16), least));
  const high = i16x8.narrow_i32x4_s(f32x4.gt(v128.load(features, 32), least), f32x4.gt(v128.load(features, 48), least));
  return <u64>i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
}

/** units += log₂(1 + features) × weights, for `count` features. The 32 units stay in registers meanwhile. */
export function addFeatures(units: usize, features: usize, count: i32, weights: usize): void {
  let a = v128.load(units);
  let b = v128.load(units, 16);
  let c = v128.load(units, 32);
  let d = v128.load(units, 48);
  let e = v128.load(units, 64);
  let f = v128.load(units, 80);
  let g = v128.load(units, 96);
  let h = v128.load(units, 112);
  for (; count > 0; count -= 64, features += 4 * 64, weights += LAYER * 64) {
    let present: u64 = 0;
    for (let at = 0; at < min(count, 64); at += 16) present |= inline.always(presentOf16(features + 4 * at)) << at;
    if (count < 64) present &= ((<u64>1) << count) - 1;
    for (; present !== 0; present &= present - 1) {
      const column = <i32>ctz(present);
      const input = inline.always(logarithm(v128.load32_splat(features + 4 * column)));
      const own = weights + LAYER * column;
      a = mulAdd(input, v128.load(own), a);
      b = mulAdd(input, v128.load(own, 16), b);
      c = mulAdd(input, v128.load(own, 32), c);
      d = mulAdd(input, v128.load(own, 48), d);
      e = mulAdd(input, v128.load(own, 64), e);
      f = mulAdd(input, v128.load(own, 80), f);
      g = mulAdd(input, v128.load(own, 96), g);
      h = mulAdd(input, v128.load(own, 112), h);
    }
  }
  v128.store(units, a);
  v128.store(units, b, 16);
  v128.store(units, c, 32);
  v128.store(units, d, 48);
  v128.store(units, e, 64);
  v128.store(units, f, 80);
  v128.store(units, g, 96);
  v128.store(units, h, 112);
}

// Exported apart, or the compiler warns that JavaScript cannot pass a v128.
export { logarithm };
