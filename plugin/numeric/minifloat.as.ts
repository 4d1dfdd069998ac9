// Strengths as bytes, and the choice of the strongest.

import { int, setInt } from "../wasm/arrays.as";
import { SMALLEST_BITS } from "./minifloat-bits";

/** The bytes that stand for four strengths, before they are held to 0 to 255. They sort as their strengths do. */
function grade(strengths: v128): v128 {
  return i32x4.shr_s(i32x4.add(strengths, i32x4.splat((1 << 19) - SMALLEST_BITS)), 20);
}

/** Eight strengths as bytes, in the low half. */
function pack(low: v128, high: v128): v128 {
  const words = i16x8.narrow_i32x4_s(grade(low), grade(high));
  return i8x16.narrow_i16x8_u(words, words);
}

/** Four strengths from their bytes. */
function unpack(bytes: v128): v128 {
  return i32x4.add(i32x4.shl(bytes, 20), i32x4.splat(SMALLEST_BITS));
}

export function strengthAt(address: usize): f32 {
  return reinterpret<f32>(((<i32>load<u8>(address)) << 20) + SMALLEST_BITS);
}

/** Room for 256 counts. */
export let tallies: usize = 0;

/**
 * Moves the `count` items with the highest strengths, as bytes, to the front, in their order, and returns how many
 * there are. Of equal ones the earlier wins. It takes linear time and no branch, and uses the strengths up.
 */
export function keepStrongest(items: usize, strengths: usize, size: i32, count: i32): i32 {
  if (size <= count) return size;
  const counts = tallies;
  for (let at: usize = 0; at < <usize>size; at += 8) {
    const from = strengths + (at << 2);
    v128.store64_lane(strengths + at, inline.always(pack(v128.load(from), v128.load(from, 16))), 0);
  }
  for (let at: usize = 0; at < 1024; at += 16) v128.store(counts + at, i32x4.splat(0));
  for (let index = 0; index < size; index++) {
    const own = <i32>load<u8>(strengths + index);
    setInt(counts, own, int(counts, own) + 1);
  }
  let lowest = 255;
  let room = count;
  while (int(counts, lowest) < room) room -= int(counts, lowest--);
  for (let index = 0, kept = 0; kept < count; index++) {
    const own = <i32>load<u8>(strengths + index);
    setInt(items, kept, int(items, index));
    kept += <i32>(own + <i32>(room > 0) > lowest);
    room -= <i32>(own === lowest);
  }
  return count;
}

export { pack, unpack };
