// The engine's own copy of each review and item, whole and unchanging. It lies in the `tables` index, beside the other
// data that no dashboard should read.

import type { estypes } from "@elastic/elasticsearch";
import type { Attributes } from "../../rows/attributes.js";
import type { RecordKind, Records } from "../contract/store.js";
import type { Document } from "./bulk.js";

export const RECORD_PROPERTIES: Record<string, estypes.MappingProperty> = {
  kind: { type: "keyword" },
  number: { type: "integer" },
  record: { type: "object", enabled: false },
};

/** Format 1 kept the record's fields at the top, in the index of its kind. */
export interface RecordSource {
  number: number;
  record?: object;
  disagreement?: number;
  /** JSON: the attributes whose names a `flattened` field refuses. */
  otherAttributes?: string;
  attributes?: Attributes;
}

/** No row has such an id, for a row's holds a colon or a hash sign. */
export function recordId(kind: RecordKind, number: number): string {
  return `${kind}-${number}`;
}

export function recordDocument(kind: RecordKind, number: number, record: Records[RecordKind]): Document {
  return [recordId(kind, number), { kind, number, record }];
}

export function recordOf<Kind extends RecordKind>(source: RecordSource): Records[Kind] {
  if (source.record) return source.record as Records[Kind];
  const { number: _number, disagreement: _disagreement, otherAttributes, ...record } = source;
  if (otherAttributes) record.attributes = { ...record.attributes, ...(JSON.parse(otherAttributes) as Attributes) };
  return record as Records[Kind];
}
