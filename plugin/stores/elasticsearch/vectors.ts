import type { estypes } from "@elastic/elasticsearch";
import type { Space } from "../contract/store.js";
import type { Document } from "./bulk.js";
import type { IndexLayout } from "./indexes.js";
import { decodeBase64 } from "./rows.js";

/** Up to this many numbers in a space, an exact scan is as quick as a graph, and needs no building. */
const FLAT_NUMBERS = 2 ** 20;
/** The keys of a vector that come with every hit. The rest are fetched when those do not suffice. */
const LEADING_KEYS = 256;

/** A space in the index: a document for each distinct vector, numbered from `first`, with the vector in `field`. */
export interface SpaceEntry extends Pick<Space, "name" | "metric" | "dimensions"> {
  field: string;
  first: number;
  distinct: number;
  keys: number;
}

/** A distinct vector with its keys, which ascend. */
export interface Point {
  number: number;
  vector: Float32Array;
  keys: Int32Array;
  /** How many keys it has, which may be more than are in `keys`. */
  size: number;
}

function isFlat({ distinct, dimensions }: SpaceEntry): boolean {
  return distinct * dimensions <= FLAT_NUMBERS;
}

function vectorMapping(entry: SpaceEntry): estypes.MappingDenseVectorProperty {
  return {
    type: "dense_vector",
    dims: entry.dimensions,
    index: true,
    // For unit vectors this orders as cosine does, and it accepts a zero vector.
    similarity: entry.metric === "cosine" ? "max_inner_product" : "l2_norm",
    // Stated, because the default is quantised.
    index_options: isFlat(entry) ? { type: "flat" } : { type: "hnsw", m: 16, ef_construction: 64 },
  };
}

export function vectorLayout(entries: SpaceEntry[]): IndexLayout {
  return {
    // A filter may name any number of keys, and each domain has a field.
    settings: { max_terms_count: 2 ** 31 - 1, mapping: { total_fields: { limit: entries.length + 100 } } },
    mappings: {
      // Hits are read from doc values, which need no decompressing or parsing.
      _source: { enabled: false },
      properties: {
        number: { type: "integer" },
        keys: { type: "integer", doc_values: false },
        point: { type: "binary", doc_values: true },
        allKeys: { type: "binary", doc_values: true },
        ...Object.fromEntries(entries.map((entry) => [entry.field, vectorMapping(entry)])),
      },
    },
  };
}

function base64(words: Int32Array): string {
  return Buffer.from(words.buffer, words.byteOffset, words.byteLength).toString("base64");
}

/** As JSON, to nine digits of the largest value. Whole numbers with an exponent are far quicker to write than decimals. */
function vectorJson(vector: Float32Array): string {
  let largest = 0;
  for (let at = 0; at < vector.length; at++) largest = Math.max(largest, Math.abs(vector[at]));
  const exponent = largest > 0 ? Math.floor(Math.log10(largest)) - 8 : 0;
  const scale = 10 ** -exponent;
  const digits = new Array<number>(vector.length);
  for (let at = 0; at < vector.length; at++) digits[at] = Math.round(vector[at] * scale) | 0;
  return `${JSON.stringify(digits).slice(0, -1).replaceAll(",", `e${exponent},`)}e${exponent}]`;
}

/** Reused, as each document would otherwise leave a buffer to be collected. */
let words = new Int32Array();
let floats = new Float32Array();

/** `point` holds 32-bit words: the number, the count of keys, the vector, the leading keys. */
export function pointDocument(entry: SpaceEntry, index: number, vector: Float32Array, keys: Int32Array): Document {
  const number = entry.first + index;
  const leading = keys.subarray(0, LEADING_KEYS);
  if (words.length < 2 + vector.length + LEADING_KEYS) {
    words = new Int32Array(2 + vector.length + LEADING_KEYS);
    floats = new Float32Array(words.buffer);
  }
  words[0] = number;
  words[1] = keys.length;
  floats.set(vector, 2);
  words.set(leading, 2 + vector.length);
  const point = base64(words.subarray(0, 2 + vector.length + leading.length));
  const allKeys = keys.length > leading.length ? `,"allKeys":"${base64(keys)}"` : "";
  return [
    `${number}`,
    `{"number":${number},"keys":[${keys.join()}],"point":"${point}"${allKeys},"${entry.field}":${vectorJson(vector)}}`,
  ];
}

/** What a search must ask for, so that `pointOf` can read its hits. */
export function pointFields(allKeys: boolean): estypes.SearchRequest {
  return { stored_fields: "_none_", docvalue_fields: allKeys ? ["point", "allKeys"] : ["point"] };
}

export function pointOf({ fields = {} }: estypes.SearchHit, dimensions: number): Point {
  const { buffer } = decodeBase64(fields.point);
  const words = new Int32Array(buffer);
  const keys = fields.allKeys ? new Int32Array(decodeBase64(fields.allKeys).buffer) : words.subarray(2 + dimensions);
  return { number: words[0], size: words[1], vector: new Float32Array(buffer, 8, dimensions), keys };
}
