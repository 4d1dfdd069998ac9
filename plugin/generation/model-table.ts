// Tables whose rows are large, such as a whole model. Copying such a row's arrays out of its bytes in one go would hold
// other calls up, so each array is stored as plain bytes, which CBOR leaves in place, and is copied a slice at a time.

import { Tag } from "cbor-x";
import { mapYielding } from "../common/async.js";
import { slicesOf } from "../numeric/groups.js";
import type { TableRow } from "../stores/contract/store.js";
import { Table } from "./table.js";

/** The key of a table that has a single row. */
export const SINGLE_ROW = "whole";

/** Marks a pair of an array's kind and its bytes. cbor-x gives this number no meaning. */
const ARRAY_TAG = 50_123;
const KINDS = { Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array };
const SLICE_BYTES = 2 ** 15;

/** A copy of plain objects and lists of them, in which `change` has replaced every other object. */
function mapLeaves(value: unknown, change: (leaf: object) => unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return typeof value[0] === "object" ? value.map((part) => mapLeaves(part, change)) : value;
  if (value.constructor !== Object) return change(value);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, mapLeaves(part, change)]));
}

function tagged(leaf: object): object {
  const kind = Object.entries(KINDS).find(([, kind]) => leaf instanceof kind)?.[0];
  const { buffer, byteOffset, byteLength } = leaf as ArrayBufferView;
  return kind ? new Tag([kind, new Uint8Array(buffer, byteOffset, byteLength)], ARRAY_TAG) : leaf;
}

/** A decoded value holds no view of its row, so a small part of it keeps nothing else in memory. */
export class ModelTable<Value> extends Table<Value> {
  override encode(value: Value): Uint8Array {
    return super.encode(mapLeaves(value, tagged) as Value);
  }

  override decode(bytes: Uint8Array): Value {
    const { value, copies } = this.withEmptyArrays(bytes);
    for (const copy of copies) copy();
    return value;
  }

  /** As `decode`, but other calls are answered meanwhile. */
  async load(bytes: Uint8Array): Promise<Value> {
    const { value, copies } = this.withEmptyArrays(bytes);
    await mapYielding(copies, (copy) => copy());
    return value;
  }

  /** The content, for a draft, of a table that has a single row. */
  single(value: Value): Record<string, Iterable<TableRow>> {
    return this.fill([[SINGLE_ROW, value]]);
  }

  /** The `copies` fill the value's arrays. */
  private withEmptyArrays(row: Uint8Array): { value: Value; copies: (() => void)[] } {
    const copies: (() => void)[] = [];
    const value = mapLeaves(super.decode(row), (leaf) => {
      if (!(leaf instanceof Tag)) return leaf;
      const [kind, bytes]: [keyof typeof KINDS, Uint8Array] = leaf.value;
      const target = new Uint8Array(bytes.length);
      for (const [start, end] of slicesOf(bytes.length, SLICE_BYTES))
        copies.push(() => target.set(bytes.subarray(start, end), start));
      return new KINDS[kind](target.buffer);
    });
    return { value: value as Value, copies };
  }
}
