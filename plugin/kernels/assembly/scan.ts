// Vector scans. Pointers are byte offsets, and vectors lie back to back, unpadded.

function sumLanes(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** out[n] = ‖vectors[n] − query‖² */
export function squaredDistances(query: usize, vectors: usize, count: i32, dimensions: i32, out: usize): void {
  const bytes = (<usize>dimensions) << 2;
  const whole = bytes & ~15;
  for (let row = 0; row < count; row++, vectors += bytes, out += 4) {
    let lanes = f32x4.splat(0);
    let at: usize = 0;
    for (; at < whole; at += 16) {
      const gap = f32x4.sub(v128.load(vectors + at), v128.load(query + at));
      lanes = f32x4.add(lanes, f32x4.mul(gap, gap));
    }
    let sum = sumLanes(lanes);
    for (; at < bytes; at += 4) {
      const gap = load<f32>(vectors + at) - load<f32>(query + at);
      sum += gap * gap;
    }
    store<f32>(out, sum);
  }
}
