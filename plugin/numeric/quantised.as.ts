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
