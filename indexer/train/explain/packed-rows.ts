import type { TableRow } from "../../../plugin/stores/contract/store.js";
import { sharedArray } from "../../numeric/shared-arrays.js";

/** Encoded rows of a table, back to back in shared memory, so that they cost no object each until they are published. */
export interface PackedRows {
  keys: Int32Array;
  starts: Float64Array;
  bytes: Uint8Array;
}

export function packRows(keys: readonly number[], rows: readonly Uint8Array[]): PackedRows {
  const starts = new Float64Array(rows.length + 1);
  for (let row = 0; row < rows.length; row++) starts[row + 1] = starts[row] + rows[row].length;
  const bytes = sharedArray(Uint8Array, starts[rows.length]);
  for (let row = 0; row < rows.length; row++) bytes.set(rows[row], starts[row]);
  return { keys: new Int32Array(keys), starts, bytes };
}

export function* unpackRows(parts: readonly PackedRows[]): Iterable<TableRow> {
  for (const { keys, starts, bytes } of parts) {
    for (let row = 0; row < keys.length; row++) yield [`${keys[row]}`, bytes.subarray(starts[row], starts[row + 1])];
  }
}
