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
