// What fitting the rating blend needs. Pointers are byte offsets.
import { mulAdd, sumLanes } from "../../../../plugin/wasm/lanes.as";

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
