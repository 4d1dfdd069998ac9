// Loops over sets of bits. The first set is at address 0. Lengths are in bytes, and are multiples of 16.

/** The second set follows the first. */
export function intersect(length: usize): void {
  for (let at: usize = 0; at < length; at += 16) v128.store(at, v128.and(v128.load(at), v128.load(length + at)));
}

export function unite(length: usize): void {
  for (let at: usize = 0; at < length; at += 16) v128.store(at, v128.or(v128.load(at), v128.load(length + at)));
}

export function count(length: usize): i32 {
  let sum: u64 = 0;
  for (let at: usize = 0; at < length; at += 16) sum += popcnt(load<u64>(at)) + popcnt(load<u64>(at, 8));
  return <i32>sum;
}

/** Turns 32-bit numbers into a set, with a bit for each that is not zero. `length` is that of the set. */
export function markNonZero(length: usize): void {
  const zero = i8x16.splat(0);
  for (let at: usize = 0; at < length; at += 2) {
    const from = at << 5;
    const low = i16x8.narrow_i32x4_s(v128.load(from), v128.load(from, 16));
    const high = i16x8.narrow_i32x4_s(v128.load(from, 32), v128.load(from, 48));
    store<u16>(at, i8x16.bitmask(i8x16.ne(i8x16.narrow_i16x8_s(low, high), zero)));
  }
}

/** Writes the number of each bit that is set after the set itself, and returns where they end. */
export function list(length: usize): usize {
  let out = length;
  for (let at: usize = 0; at < length; at += 8) {
    for (let left = load<u64>(at); left !== 0; left &= left - 1, out += 4)
      store<u32>(out, 8 * <u32>at + <u32>ctz(left));
  }
  return out;
}
