import type { estypes } from "@elastic/elasticsearch";
import { rowOf } from "../../numeric/vectors.js";
import type { DistinctVectors } from "../contract/distinct.js";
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

/** An exact scan or an HNSW graph. Always stated, because the default is quantised. */
export function indexOptions(isFlat: boolean): estypes.MappingDenseVectorProperty["index_options"] {
  return isFlat ? { type: "flat" } : { type: "hnsw", m: 16, ef_construction: 64 };
}

function vectorMapping(entry: SpaceEntry): estypes.MappingDenseVectorProperty {
  const isSmall = entry.distinct * entry.dimensions <= FLAT_NUMBERS;
  return {
    type: "dense_vector",
    dims: entry.dimensions,
    index: true,
    // For unit vectors this orders as cosine does, and it accepts a zero vector.
    similarity: entry.metric === "cosine" ? "max_inner_product" : "l2_norm",
    index_options: indexOptions(isSmall),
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

function base64(...arrays: ArrayBufferView[]): string {
  return Buffer.concat(arrays.map((array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength))).toString(
    "base64",
  );
}

/** A document for each distinct vector. `point` packs, as 32-bit words: number, key count, vector, leading keys. */
export function* pointDocuments(entry: SpaceEntry, points: DistinctVectors): Iterable<Document> {
  for (let index = 0; index < points.count; index++) {
    const number = entry.first + index;
    const vector = rowOf(points.vectors, entry.dimensions, index);
    const keys = points.keys.subarray(points.starts[index], points.starts[index + 1]);
    const point = base64(Int32Array.of(number, keys.length), vector, keys.subarray(0, LEADING_KEYS));
    const allKeys = keys.length > LEADING_KEYS ? base64(keys) : undefined;
    yield [`${number}`, { number, keys: [...keys], point, allKeys, [entry.field]: [...vector] }];
  }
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
