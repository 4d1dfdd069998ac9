// Matrix products for item vectors. Pointers are byte offsets, and dense matrices lie row by row, unpadded.

function addEight(out: usize, lanes: v128, row: usize): void {
  v128.store(out, f32x4.add(v128.load(out), f32x4.mul(lanes, v128.load(row))));
  v128.store(out, f32x4.add(v128.load(out, 16), f32x4.mul(lanes, v128.load(row, 16))), 16);
}

/** out += factor × row */
function addScaled(out: usize, factor: f32, row: usize, bytes: usize): void {
  const lanes = f32x4.splat(factor);
  let at: usize = 0;
  for (; at + 128 <= bytes; at += 128) {
    inline.always(addEight(out + at, lanes, row + at));
    inline.always(addEight(out + at + 32, lanes, row + at + 32));
    inline.always(addEight(out + at + 64, lanes, row + at + 64));
    inline.always(addEight(out + at + 96, lanes, row + at + 96));
  }
  for (; at + 32 <= bytes; at += 32) inline.always(addEight(out + at, lanes, row + at));
  for (; at < bytes; at += 4) store<f32>(out + at, load<f32>(out + at) + factor * load<f32>(row + at));
}

/** For each entry (row, column, value), as three 32-bit arrays: out[row] += value × dense[column]. */
export function addEntries(
  rows: usize,
  columns: usize,
  values: usize,
  count: i32,
  dense: usize,
  width: i32,
  out: usize,
): void {
  const bytes = (<usize>width) << 2;
  for (let at: usize = 0; at < (<usize>count) << 2; at += 4) {
    const from = dense + bytes * <usize>load<i32>(columns + at);
    inline.always(addScaled(out + bytes * <usize>load<i32>(rows + at), load<f32>(values + at), from, bytes));
  }
}

/** out += rowᵀ × row × dense, for one sparse row of `count` entries. `sum` is room for `width` floats. */
export function addSquared(
  columns: usize,
  values: usize,
  count: i32,
  dense: usize,
  width: i32,
  sum: usize,
  out: usize,
): void {
  const bytes = (<usize>width) << 2;
  memory.fill(sum, 0, bytes);
  for (let at: usize = 0; at < (<usize>count) << 2; at += 4) {
    inline.always(addScaled(sum, load<f32>(values + at), dense + bytes * <usize>load<i32>(columns + at), bytes));
  }
  for (let at: usize = 0; at < (<usize>count) << 2; at += 4) {
    inline.always(addScaled(out + bytes * <usize>load<i32>(columns + at), load<f32>(values + at), sum, bytes));
  }
}

/** out += left × right, where left is count × inner and right is inner × width. */
export function addProduct(left: usize, count: i32, inner: i32, right: usize, width: i32, out: usize): void {
  const bytes = (<usize>width) << 2;
  for (let row = 0; row < count; row++, out += bytes) {
    for (let index = 0; index < inner; index++, left += 4) {
      const factor = load<f32>(left);
      if (factor !== 0) inline.always(addScaled(out, factor, right + bytes * <usize>index, bytes));
    }
  }
}

/** The lower triangle of leftᵀ × right, added to `out` in 64 bits. Both are count × width. */
export function addCross(left: usize, right: usize, count: i32, width: i32, out: usize): void {
  const bytes = (<usize>width) << 2;
  for (let row = 0; row < count; row++, left += bytes, right += bytes) {
    for (let end: usize = 4; end <= bytes; end += 4) {
      const factor = <f64>load<f32>(left + end - 4);
      if (factor === 0) continue;
      const lanes = f64x2.splat(factor);
      let sum = out + ((bytes * (end - 4)) >> 1);
      let at: usize = 0;
      for (; at + 8 <= end; at += 8, sum += 16) {
        const pair = f64x2.promote_low_f32x4(v128.load64_zero(right + at));
        v128.store(sum, f64x2.add(v128.load(sum), f64x2.mul(lanes, pair)));
      }
      if (at < end) store<f64>(sum, load<f64>(sum) + factor * <f64>load<f32>(right + at));
    }
  }
}
