/** The rows of group g are `rows[starts[g]]` up to `rows[starts[g + 1]]`. */
export interface RowGroups {
  starts: Int32Array;
  rows: Int32Array;
}

/** Groups rows by their key, keeping their order. A negative key is in no group. */
export function groupRows(keys: ArrayLike<number>, groupCount: number): RowGroups {
  const starts = new Int32Array(groupCount + 1);
  for (let row = 0; row < keys.length; row++) if (keys[row] >= 0) starts[keys[row] + 1]++;
  for (let group = 0; group < groupCount; group++) starts[group + 1] += starts[group];
  const next = starts.slice();
  const rows = new Int32Array(starts[groupCount]);
  for (let row = 0; row < keys.length; row++) if (keys[row] >= 0) rows[next[keys[row]]++] = row;
  return { starts, rows };
}

export function rowsOf({ starts, rows }: RowGroups, group: number): Int32Array {
  return rows.subarray(starts[group], starts[group + 1]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Value, Key>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}

/** Cuts the numbers below `count` into runs of at most `size`. */
export function slicesOf(count: number, size: number): [start: number, end: number][] {
  return Array.from({ length: Math.ceil(count / size) }, (_, at) => [at * size, Math.min(count, (at + 1) * size)]);
}
