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

/** A copy of a value, in which `change` has replaced each typed array, or else each tag that stands for one. */
function mapArrays<Stored>(value: unknown, change: (array: Stored) => unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (ArrayBuffer.isView(value) || value instanceof Tag) return change(value as Stored);
  if (Array.isArray(value))
    return value.some((part) => typeof part === "object") ? value.map((part) => mapArrays(part, change)) : value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, mapArrays(part, change)]));
}

function tagged(array: ArrayBufferView): Tag {
  const kind = Object.entries(KINDS).find(([, kind]) => array instanceof kind)?.[0];
  return new Tag([kind, new Uint8Array(array.buffer, array.byteOffset, array.byteLength)], ARRAY_TAG);
}

/** A decoded value holds no view of its row, so a small part of it keeps nothing else in memory. */
export class ModelTable<Value> extends Table<Value> {
  override encode(value: Value): Uint8Array {
    return super.encode(mapArrays(value, tagged) as Value);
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
    const value = mapArrays(super.decode(row), (tag: Tag) => {
      const [kind, bytes]: [keyof typeof KINDS, Uint8Array] = tag.value;
      const target = new Uint8Array(bytes.length);
      for (const [start, end] of slicesOf(bytes.length, SLICE_BYTES))
        copies.push(() => target.set(bytes.subarray(start, end), start));
      return new KINDS[kind](target.buffer);
    });
    return { value: value as Value, copies };
  }
}
