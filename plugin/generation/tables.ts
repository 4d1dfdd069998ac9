import { Decoder, Encoder } from "cbor-x";
import type { Row } from "../stores/store.js";

const OPTIONS = { useRecords: false, mapsAsObjects: true };
const cbor = new Encoder(OPTIONS);
const copying = new Decoder({ ...OPTIONS, copyBuffers: true });

/** How much of a table, or of a kind of record, a server keeps decoded unless the table says otherwise. */
export const CACHE_MIB = 48;

/** A named part of a generation whose rows are plain objects, arrays and typed arrays, stored as CBOR. */
export class Table<Value> {
  constructor(
    readonly name: string,
    readonly cacheMib = CACHE_MIB,
  ) {}

  encode(value: Value): Uint8Array {
    return cbor.encode(value);
  }

  /** The value's arrays may be views of the bytes. */
  decode(bytes: Uint8Array): Value {
    return cbor.decode(bytes);
  }

  /** For a large row, which a small part of it should not keep in memory. */
  decodeApart(bytes: Uint8Array): Value {
    return copying.decode(bytes);
  }

  /** The table's content for a draft, encoded only as the store asks for it. */
  fill(entries: Iterable<readonly [key: string | number, value: Value]>): Record<string, Iterable<Row>> {
    return { [this.name]: this.rows(entries) };
  }

  /** The same for a single row that is still being worked out. */
  fillLater(whole: Promise<Value>): Record<string, AsyncIterable<Row>> {
    return { [this.name]: this.laterRow(whole) };
  }

  private async *laterRow(whole: Promise<Value>): AsyncIterable<Row> {
    yield [WHOLE, this.encode(await whole)];
  }

  private *rows(entries: Iterable<readonly [string | number, Value]>): Iterable<Row> {
    for (const [key, value] of entries) yield [`${key}`, this.encode(value)];
  }
}

/** The key of a table that has a single row. */
export const WHOLE = "whole";
