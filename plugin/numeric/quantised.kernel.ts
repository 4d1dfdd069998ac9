// Products with vectors that are stored as one signed byte a dimension. Pointers are byte offsets.

import { byteDot } from "./quantised.as";

/** The largest query value that keeps a sum over 1,000 dimensions inside 32 bits. */
const QUERY_STEPS: f32 = 16_000;

/** Rewrites a query of floats in 16 bits a dimension, and returns what one step is worth. */
function quantise(query: usize, width: usize): f32 {
  let largest: f32 = 0;
  for (let at: usize = 0; at < width; at++) largest = max(largest, abs(load<f32>(query + 4 * at)));
  if (largest === 0) return 0;
  const factor = f32x4.splat(QUERY_STEPS / largest);
  for (let at: usize = 0; at < width; at += 8) {
    const low = i32x4.trunc_sat_f32x4_s(f32x4.mul(factor, v128.load(query + 4 * at)));
    const high = i32x4.trunc_sat_f32x4_s(f32x4.mul(factor, v128.load(query + 4 * at, 16)));
    v128.store(query + 2 * at, i16x8.narrow_i32x4_s(low, high));
  }
  return largest / QUERY_STEPS;
}

/** out[n] = rows[n] · query, where `width` is a multiple of 16. The query is used up. */
export function dots(query: usize, rows: usize, count: i32, width: usize, out: usize): void {
  const step = quantise(query, width);
  if (step === 0) memory.fill(out, 0, 4 * <usize>count);
  for (let row = 0; row < count && step > 0; row++, rows += width, out += 4)
    store<f32>(out, step * <f32>inline.always(byteDot(query, rows, width)));
}
