import { createHash } from "node:crypto";
import type { estypes } from "@elastic/elasticsearch";
import type { Sequence } from "../../common/async.js";
import type { TableRow } from "../contract/store.js";
import type { Document } from "./bulk.js";
import { STORED_ONLY } from "./indexes.js";

/** A longer value is cut into pieces, each a document. */
export const PIECE_BYTES = 2 ** 18;

export interface RowSource {
  table: string;
  key: string;
  /** Among the table's rows. Only the first piece of a value has one. */
  position?: number;
  /** Absent when there is only one. */
  pieces?: number;
  /** Base64. */
  value: string;
}

export interface TableSize {
  name: string;
  rows: number;
  bytes: number;
}

export const ROW_PROPERTIES: Record<string, estypes.MappingProperty> = {
  table: { type: "keyword" },
  key: STORED_ONLY,
  position: { type: "long" },
  pieces: { type: "integer", index: false, doc_values: false },
  value: { type: "binary" },
  header: STORED_ONLY,
  generation: { type: "keyword" },
};

/** An id holds 512 bytes of valid UTF-8, which a key need not fit. */
export function rowId(table: string, key: string, piece = 0): string {
  const name = piece === 0 ? table : `${table}+${piece}`;
  if (/^[ -~]{0,200}$/.test(key)) return `${name}:${key}`;
  return `${name}#${createHash("sha256").update(key, "utf16le").digest("base64url")}`;
}

/** Adds each table's size to `sizes` as its rows go by. */
export async function* rowDocuments(
  tables: Record<string, Sequence<TableRow>>,
  sizes: TableSize[],
): AsyncIterable<Document> {
  for (const [table, rows] of Object.entries(tables)) {
    const size = { name: table, rows: 0, bytes: 0 };
    sizes.push(size);
    for await (const [key, value] of rows) {
      const pieces = Math.ceil(value.length / PIECE_BYTES);
      // An encoder may reuse its buffer, so all pieces are copied before anything else runs.
      const bytes = Buffer.from(value.buffer, value.byteOffset, value.length);
      const texts: string[] = [];
      do texts.push(bytes.toString("base64", texts.length * PIECE_BYTES, (texts.length + 1) * PIECE_BYTES));
      while (texts.length < pieces);
      const position = size.rows++;
      size.bytes += value.length;
      for (const [piece, text] of texts.entries()) {
        const source = piece > 0 ? { table, key } : { table, key, position, pieces: pieces > 1 ? pieces : undefined };
        yield [rowId(table, key, piece), { ...source, value: text }];
      }
    }
  }
}

/** The ids of a value's pieces after the first. */
export function laterPieces({ table, key, pieces = 1 }: RowSource): string[] {
  return Array.from({ length: pieces - 1 }, (_, index) => rowId(table, key, index + 1));
}

/** Bytes with a buffer of their own: a slice of Node's shared pool would keep all of the pool alive in a cache. */
export function decodeBase64(texts: string[]): Uint8Array {
  const bytes = new Uint8Array(texts.reduce((sum, text) => sum + Buffer.byteLength(text, "base64"), 0));
  const writer = Buffer.from(bytes.buffer);
  texts.reduce((offset, text) => offset + writer.write(text, offset, "base64"), 0);
  return bytes;
}
