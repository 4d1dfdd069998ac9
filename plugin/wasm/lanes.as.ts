function sumLanes(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** a × b + c */
function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

/** Adds to the four floats at an address. */
function addTo(sums: usize, lanes: v128): void {
  v128.store(sums, f32x4.add(v128.load(sums), lanes));
}

/** 2ˣ for x ≤ 0, to about seven digits, and at least 2⁻¹⁰⁰: Taylor's series around the nearest whole power. */
function exp2(power: v128): v128 {
  const x = f32x4.pmax(power, f32x4.splat(-100));
  const whole = f32x4.nearest(x);
  const rest = f32x4.mul(f32x4.sub(x, whole), f32x4.splat(Mathf.LN2));
  let sum = mulAdd(rest, f32x4.splat(1.0 / 720), f32x4.splat(1.0 / 120));
  sum = mulAdd(mulAdd(sum, rest, f32x4.splat(1.0 / 24)), rest, f32x4.splat(1.0 / 6));
  sum = mulAdd(mulAdd(mulAdd(sum, rest, f32x4.splat(0.5)), rest, f32x4.splat(1)), rest, f32x4.splat(1));
  return i32x4.add(sum, i32x4.shl(i32x4.trunc_sat_f32x4_s(whole), 23));
}

// Exported apart, or the compiler warns that JavaScript cannot pass a v128.
export { addTo, exp2, mulAdd, sumLanes };
