/** The rows of group g are `rows[starts[g]]` up to `rows[starts[g + 1]]`. */
export interface Groups {
  starts: Int32Array;
  rows: Int32Array;
}

/** Groups rows by their key, keeping their order. A negative key is in no group. */
export function groupRows(keys: ArrayLike<number>, groupCount: number): Groups {
  const starts = new Int32Array(groupCount + 1);
  for (let row = 0; row < keys.length; row++) if (keys[row] >= 0) starts[keys[row] + 1]++;
  for (let group = 0; group < groupCount; group++) starts[group + 1] += starts[group];
  const next = starts.slice();
  const rows = new Int32Array(starts[groupCount]);
  for (let row = 0; row < keys.length; row++) if (keys[row] >= 0) rows[next[keys[row]]++] = row;
  return { starts, rows };
}

export function rowsOf({ starts, rows }: Groups, group: number): Int32Array {
  return rows.subarray(starts[group], starts[group + 1]);
}

/** The vectors at these rows, back to back. */
export function pickVectors(
  vectors: Float32Array,
  dimensions: number,
  rows: Int32Array,
  picked: Float32Array = new Float32Array(rows.length * dimensions),
): Float32Array {
  for (let place = 0, at = 0; place < rows.length; place++) {
    for (let from = rows[place] * dimensions, end = from + dimensions; from < end; from++) picked[at++] = vectors[from];
  }
  return picked;
}
