// Vector scans. Pointers are byte offsets, and vectors lie back to back, unpadded.

import { sumLanes } from "../wasm/lanes.as";

function squares(a: v128, b: v128): v128 {
  const gap = f32x4.sub(a, b);
  return f32x4.mul(gap, gap);
}

function squaresOf16(a: usize, b: usize): v128 {
  return f32x4.add(
    f32x4.add(
      inline.always(squares(v128.load(a), v128.load(b))),
      inline.always(squares(v128.load(a, 16), v128.load(b, 16))),
    ),
    f32x4.add(
      inline.always(squares(v128.load(a, 32), v128.load(b, 32))),
      inline.always(squares(v128.load(a, 48), v128.load(b, 48))),
    ),
  );
}

function squaredDistance(a: usize, b: usize, bytes: usize): f32 {
  let lanes = f32x4.splat(0);
  let at: usize = 0;
  for (; at + 64 <= bytes; at += 64) lanes = f32x4.add(lanes, inline.always(squaresOf16(a + at, b + at)));
  for (; at + 16 <= bytes; at += 16)
    lanes = f32x4.add(lanes, inline.always(squares(v128.load(a + at), v128.load(b + at))));
  let sum = inline.always(sumLanes(lanes));
  for (; at < bytes; at += 4) {
    const gap = load<f32>(a + at) - load<f32>(b + at);
    sum += gap * gap;
  }
  return sum;
}

/** out[n] = ‖vectors[n] − query‖² */
export function squaredDistances(query: usize, vectors: usize, count: i32, dimensions: i32, out: usize): void {
  const bytes = (<usize>dimensions) << 2;
  for (let row = 0; row < count; row++, vectors += bytes, out += 4) {
    store<f32>(out, inline.always(squaredDistance(vectors, query, bytes)));
  }
}

/**
 * The first row from `row` on whose squared distance is at most `limit`, or `end`. Memory holds that distance at
 * byte 0, the query from byte 64, and then the vectors.
 */
export function nextWithin(row: i32, end: i32, dimensions: i32, limit: f32): i32 {
  const bytes = (<usize>dimensions) << 2;
  for (let vector: usize = 64 + bytes * <usize>(row + 1); row < end; row++, vector += bytes) {
    // An SVD puts the dimensions that vary most first, so those rule most rows out before the rest is read.
    if (bytes > 128 && limit < Infinity && inline.always(squaredDistance(vector, 64, 128)) > limit) continue;
    const squared = inline.always(squaredDistance(vector, 64, bytes));
    if (squared <= limit) {
      store<f32>(0, squared);
      break;
    }
  }
  return row;
}
