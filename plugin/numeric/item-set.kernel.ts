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

/** Writes the number of each bit that is set after the set itself, and returns where they end. */
export function list(length: usize): usize {
  let out = length;
  for (let at: usize = 0; at < length; at += 8) {
    for (let left = load<u64>(at); left !== 0; left &= left - 1, out += 4)
      store<u32>(out, 8 * <u32>at + <u32>ctz(left));
  }
  return out;
}
