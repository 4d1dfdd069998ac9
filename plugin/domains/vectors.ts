/** A vector as one signed byte a dimension: its values are `bytes[n] × scale`. */
export interface Packed {
  scale: number;
  bytes: Int8Array;
}

/** Scales a vector to length 1 in place, and returns the length it had. A zero vector stays. */
export function normalise(vector: Float32Array): number {
  let squares = 0;
  for (let place = 0; place < vector.length; place++) squares += vector[place] * vector[place];
  const length = Math.sqrt(squares);
  if (length > 0) for (let place = 0; place < vector.length; place++) vector[place] /= length;
  return length;
}

/** sum += factor × packed */
export function addPacked(sum: Float32Array, factor: number, { scale, bytes }: Packed): void {
  const step = factor * scale;
  for (let place = 0; place < bytes.length; place++) sum[place] += step * bytes[place];
}

export function rowOf(matrix: Float32Array, width: number, row: number): Float32Array {
  return matrix.subarray(row * width, (row + 1) * width);
}
