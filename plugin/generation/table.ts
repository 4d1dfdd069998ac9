import { Encoder } from "cbor-x";
import type { TableRow } from "../stores/contract/store.js";

const cbor = new Encoder({ useRecords: false, mapsAsObjects: true });

/** How much of a table, or of a kind of record, a server keeps decoded unless the table says otherwise. */
export const CACHE_MIB = 48;

/** What a generation holds of the users who are being erased. */
export interface Erased {
  users: ReadonlySet<string>;
  /** By number. */
  reviews: ReadonlySet<number>;
}

/**
 * How users are erased from a table, when the generation that a rollback returns to is copied without them.
 *
 * - `"no user data"`: the rows hold no user's id or text, and are copied.
 * - `"keyed by word"`: a row goes if only erased users wrote its key, which is a word or several with spaces between.
 * - A function gives the row without them, or undefined to drop it.
 */
export type Erasure<Value> =
  "no user data" | "keyed by word" | { erase(value: Value, key: string, erased: Erased): Value | undefined }["erase"];

/** A named part of a generation whose rows are plain objects, arrays and typed arrays, stored as CBOR. */
export class Table<Value> {
  /** Every table that the loaded modules declare, by name. */
  static readonly declared = new Map<string, Table<unknown>>();

  constructor(
    readonly name: string,
    readonly erasure: Erasure<Value>,
    readonly cacheMib = CACHE_MIB,
  ) {
    Table.declared.set(name, this);
  }

  encode(value: Value): Uint8Array {
    return cbor.encode(value);
  }

  /** The value's arrays may be views of the bytes. */
  decode(bytes: Uint8Array): Value {
    return cbor.decode(bytes);
  }

  /** The table's content for a draft, encoded only as the store asks for it. */
  fill(entries: Iterable<readonly [key: string | number, value: Value]>): Record<string, Iterable<TableRow>> {
    return { [this.name]: this.rows(entries) };
  }

  private *rows(entries: Iterable<readonly [string | number, Value]>): Iterable<TableRow> {
    for (const [key, value] of entries) yield [`${key}`, this.encode(value)];
  }
}
