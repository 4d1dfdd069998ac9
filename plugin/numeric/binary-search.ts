/** The first index from `from` up to `to` that is not `isBefore`, or `to`. Those that are, come first. */
export function partitionPoint(isBefore: (index: number) => boolean, from: number, to: number): number {
  let low = from;
  let high = to;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The first index from `from` up to `to` whose value is at least `value`, or `to`. The values ascend. */
export function lowerBound(values: ArrayLike<number>, value: number, from = 0, to = values.length): number {
  let low = from;
  let high = to;
  // Spelt out: a closure would cost more than the search.
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The index of `value` among ascending values, or −1. */
export function sortedIndexOf(values: ArrayLike<number>, value: number): number {
  const index = lowerBound(values, value);
  return values[index] === value ? index : -1;
}
