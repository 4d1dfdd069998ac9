/** Scales a vector to length 1 in place, and returns the length it had. A zero vector stays. */
export function normalise(vector: Float32Array): number {
  let squares = 0;
  for (let index = 0; index < vector.length; index++) squares += vector[index] * vector[index];
  const length = Math.sqrt(squares);
  if (length > 0) for (let index = 0; index < vector.length; index++) vector[index] /= length;
  return length;
}

export function rowOf(matrix: Float32Array, width: number, row: number): Float32Array {
  return matrix.subarray(row * width, (row + 1) * width);
}

/** The vectors at these rows, back to back. */
export function pickVectors(
  vectors: Float32Array,
  dimensions: number,
  rows: Int32Array,
  picked: Float32Array = new Float32Array(rows.length * dimensions),
): Float32Array {
  for (let index = 0, at = 0; index < rows.length; index++) {
    for (let from = rows[index] * dimensions, end = from + dimensions; from < end; from++) picked[at++] = vectors[from];
  }
  return picked;
}

/** The values with mean 0 and deviation 1, or all 0 if they are equal. */
export function standardised(values: ArrayLike<number>): Float64Array {
  const copy = Float64Array.from(values);
  if (copy.every((value) => value === copy[0])) return copy.fill(0);
  // Scaled first, since the square of a caller's score can overflow.
  const largest = copy.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const scaled = copy.map((value) => value / largest);
  const mean = scaled.reduce((sum, value) => sum + value, 0) / scaled.length;
  const deviation = Math.sqrt(scaled.reduce((sum, value) => sum + (value - mean) ** 2, 0) / scaled.length);
  return scaled.map((value) => (value - mean) / deviation);
}
