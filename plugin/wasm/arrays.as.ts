// Arrays of 32-bit numbers, by their address.

export function int(array: usize, index: i32): i32 {
  return load<i32>(array + (index << 2));
}

export function float(array: usize, index: i32): f32 {
  return load<f32>(array + (index << 2));
}

export function setInt(array: usize, index: i32, value: i32): void {
  store<i32>(array + (index << 2), value);
}

export function setFloat(array: usize, index: i32, value: f32): void {
  store<f32>(array + (index << 2), value);
}
