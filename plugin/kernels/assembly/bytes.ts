// Products of vectors that are stored as one signed byte a dimension. Pointers are byte offsets.

/** out[n] = rows[n] · query, where the query has 16 bits a dimension and `width` is a multiple of 16. */
export function dots(query: usize, rows: usize, count: i32, width: i32, out: usize): void {
  for (let row = 0; row < count; row++, rows += <usize>width, out += 4) {
    let lanes = i32x4.splat(0);
    for (let at: usize = 0; at < <usize>width; at += 16) {
      lanes = i32x4.add(lanes, i32x4.dot_i16x8_s(v128.load8x8_s(rows + at), v128.load(query + 2 * at)));
      lanes = i32x4.add(lanes, i32x4.dot_i16x8_s(v128.load8x8_s(rows + at, 8), v128.load(query + 2 * at, 16)));
    }
    const pairs = i32x4.add(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
    store<i32>(out, i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1));
  }
}
