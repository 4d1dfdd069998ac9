// The rating blend: a quadratic form over up to sixteen features, and the sums that fit it. Pointers are byte offsets.
import { mulAdd, sumLanes } from "./simd/lanes";

/** zᵀWz for z = clamp(x, low, high) − centre. From address 0 lie x, low, high and centre, then W by rows. */
export function quadratic(): f32 {
  for (let at: usize = 0; at < 64; at += 16) {
    const held = f32x4.pmin(f32x4.pmax(v128.load(at), v128.load(at, 64)), v128.load(at, 128));
    v128.store(at, f32x4.sub(held, v128.load(at, 192)));
  }
  const a = v128.load(0);
  const b = v128.load(16);
  const c = v128.load(32);
  const d = v128.load(48);
  let lanes = f32x4.splat(0);
  for (let at: usize = 0, row: usize = 256; at < 64; at += 4, row += 64) {
    const left = mulAdd(a, v128.load(row), f32x4.mul(b, v128.load(row, 16)));
    const right = mulAdd(c, v128.load(row, 32), f32x4.mul(d, v128.load(row, 48)));
    lanes = mulAdd(f32x4.add(left, right), v128.load32_splat(at), lanes);
  }
  return sumLanes(lanes);
}

/** Adds the dot product of columns i and j ≤ i to the doubles `sums[i × count + j]`. `bytes` is a multiple of 64. */
export function addGram(columns: usize, count: usize, bytes: usize, sums: usize): void {
  for (let i: usize = 0; i < count; i++) {
    for (let j: usize = 0; j <= i; j++) {
      let a = f32x4.splat(0);
      let b = a;
      const end = columns + (i + 1) * bytes;
      for (let x = end - bytes, y = columns + j * bytes; x < end; x += 64, y += 64) {
        a = f32x4.add(a, mulAdd(v128.load(x), v128.load(y), f32x4.mul(v128.load(x, 16), v128.load(y, 16))));
        b = f32x4.add(b, mulAdd(v128.load(x, 32), v128.load(y, 32), f32x4.mul(v128.load(x, 48), v128.load(y, 48))));
      }
      const sum = sums + ((i * count + j) << 3);
      store<f64>(sum, load<f64>(sum) + sumLanes(f32x4.add(a, b)));
    }
  }
}
