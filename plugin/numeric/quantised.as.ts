/** The largest query value that keeps a sum over 1,000 dimensions inside 32 bits. */
const QUERY_STEPS: f32 = 16_000;

/** Rewrites a query of floats in 16 bits a dimension, and returns what one step is worth. */
export function quantise(query: usize, width: usize): f32 {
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

/** The dot product of `width` numbers of 16 bits with as many signed bytes. The width is a multiple of 16. */
export function byteDot(words: usize, bytes: usize, width: usize): i32 {
  let lanes = i32x4.splat(0);
  for (const end = bytes + width; bytes < end; bytes += 16, words += 32) {
    const low = i32x4.dot_i16x8_s(v128.load8x8_s(bytes), v128.load(words));
    lanes = i32x4.add(lanes, i32x4.add(low, i32x4.dot_i16x8_s(v128.load8x8_s(bytes, 8), v128.load(words, 16))));
  }
  const pairs = i32x4.add(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}
