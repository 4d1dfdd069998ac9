import { Encoder } from "cbor-x";
import type { Row } from "../stores/store.js";

const cbor = new Encoder({ useRecords: false, mapsAsObjects: true, copyBuffers: true });

/** A named part of a generation whose rows are plain objects, arrays and typed arrays, stored as CBOR. */
export class Table<Value> {
  constructor(readonly name: string) {}

  encode(value: Value): Uint8Array {
    return cbor.encode(value);
  }

  decode(bytes: Uint8Array): Value {
    return cbor.decode(bytes);
  }

  /** The table's content for a draft, encoded only as the store asks for it. */
  fill(entries: Iterable<readonly [key: string | number, value: Value]>): Record<string, Iterable<Row>> {
    return { [this.name]: this.rows(entries) };
  }

  private *rows(entries: Iterable<readonly [string | number, Value]>): Iterable<Row> {
    for (const [key, value] of entries) yield [`${key}`, this.encode(value)];
  }
}

/** The key of a table that has a single row. */
export const WHOLE = "whole";
