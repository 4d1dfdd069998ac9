import type { estypes } from "@elastic/elasticsearch";
import type { Sequence } from "../../common/async.js";
import type { Attributes } from "../../rows/attributes.js";
import type { Scale } from "../contract/manifest.js";
import type { RecordKind, Records, StoredItem, StoredReview } from "../contract/store.js";
import type { Document } from "./bulk.js";
import type { IndexLayout } from "./indexes.js";

/** A record as people see it in Kibana. */
export type RecordSource = Records[RecordKind] & {
  number: number;
  /** How far the rating is from the sentiment, as a share of the scale. */
  disagreement?: number;
  /** JSON: the attributes whose names a `flattened` field refuses. */
  otherAttributes?: string;
};

const ID = { type: "keyword", ignore_above: 1024 } as const;
const SHARED: Record<string, estypes.MappingProperty> = {
  number: { type: "integer" },
  id: ID,
  title: { type: "text" },
};

export const RECORD_LAYOUTS: Record<RecordKind, IndexLayout> = {
  reviews: {
    mappings: {
      properties: {
        ...SHARED,
        item: ID,
        author: ID,
        text: { type: "text" },
        rating: { type: "double" },
        unquoted: { type: "boolean" },
        sentiment: { type: "double" },
        disagreement: { type: "double" },
        time: { type: "date", format: "epoch_millis", ignore_malformed: true },
      },
    },
  },
  items: {
    mappings: {
      properties: {
        ...SHARED,
        aliases: ID,
        description: { type: "text" },
        // One field, whatever the names and types in it.
        attributes: { type: "flattened", ignore_above: 1024 },
        otherAttributes: { type: "keyword", index: false, doc_values: false },
      },
    },
  },
};

function reviewSource(review: StoredReview, number: number, scale?: Scale): RecordSource {
  const { rating = Number.NaN, sentiment = Number.NaN } = review;
  const disagreement = scale && Math.abs(rating - sentiment) / (scale.max - scale.min);
  return { number, ...review, disagreement: Number.isFinite(disagreement) ? disagreement : undefined };
}

function itemSource(item: StoredItem, number: number): RecordSource {
  const fits = ([name]: [string, unknown]): boolean =>
    name.length <= 1024 && name.trim() !== "" && !name.includes("\0");
  const all = Object.entries(item.attributes);
  if (all.every(fits)) return { number, ...item };
  const otherAttributes = JSON.stringify(Object.fromEntries(all.filter((entry) => !fits(entry))));
  return { number, ...item, attributes: Object.fromEntries(all.filter(fits)), otherAttributes };
}

export async function* recordDocuments(
  records: Sequence<readonly [number, Records[RecordKind]]>,
  scale?: Scale,
): AsyncIterable<Document> {
  for await (const [number, record] of records) {
    yield [`${number}`, "attributes" in record ? itemSource(record, number) : reviewSource(record, number, scale)];
  }
}

export function recordOf<Kind extends RecordKind>(source: RecordSource): Records[Kind] {
  const { number: _number, disagreement: _disagreement, otherAttributes, ...record } = source;
  if (otherAttributes && "attributes" in record) {
    record.attributes = { ...record.attributes, ...(JSON.parse(otherAttributes) as Attributes) };
  }
  return record as Records[Kind];
}
