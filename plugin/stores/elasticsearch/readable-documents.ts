// The documents that a shop's own queries and dashboards read: items and reviews beside their vectors, and counts of
// events. They hold only what the API would show, so no author, user, request or unquoted text.

import type { estypes } from "@elastic/elasticsearch";
import { rowOf } from "../../numeric/vectors.js";
import { DAY_MS } from "../../rows/time.js";
import { mask } from "../../text/masking.js";
import type { Manifest, Scale } from "../contract/manifest.js";
import type { RecordKind, Space, StoredItem, StoredReview } from "../contract/store.js";
import type { Document } from "./bulk.js";
import type { IndexLayout } from "./indexes.js";
import { type AttributeFields, MOST_FIELDS } from "./readable-attributes.js";
import { rowId } from "./rows.js";
import { indexOptions } from "./vectors.js";

/** The suffix of the aliases that these indexes are written through, for as long as they exist. */
export const WRITING = "writing";
/** Up to this many numbers, a field is scanned: that is exact under any filter, and spares a reindex a second graph. */
const FLAT_NUMBERS = 2 ** 24;

const KEYWORD = { type: "keyword", ignore_above: 1024 } as const;
const DATE = { type: "date", format: "strict_date_optional_time||epoch_millis", ignore_malformed: true } as const;

/** The index and the field that hold a space's vectors, if they are published. */
export function vectorFieldOf({ domains }: Manifest, space: string): { kind: RecordKind; field: string } | undefined {
  if (space === "review-vectors") return { kind: "reviews", field: "vector" };
  if (space === "items") return { kind: "items", field: "vector" };
  const index = domains.findIndex((_, at) => space === `items-${at}`);
  if (index < 0) return undefined;
  const { name } = domains[index];
  return { kind: "items", field: `vectors.${/^[\p{L}\p{N}_ -]{1,100}$/u.test(name) ? name : `#${index}`}` };
}

/** A published space. */
type VectorField = Space & { field: string };

export function vectorFields(manifest: Manifest, spaces: Space[], kind: RecordKind): VectorField[] {
  return spaces.flatMap((space) => {
    const published = vectorFieldOf(manifest, space.name);
    return published?.kind === kind ? { ...space, field: published.field } : [];
  });
}

/** Six decimals are half as much to send as all. A zero vector has no cosine, so it is left out. */
export function vectorSource(vector: Float32Array): number[] | undefined {
  const numbers: number[] = [];
  for (const value of vector) numbers.push(Math.round(value * 1e6) / 1e6);
  return numbers.some((value) => value !== 0) ? numbers : undefined;
}

/** Gives the vector fields of the document with a key. */
export function vectorSources(fields: VectorField[]): (key: number) => object {
  const rows = fields.map(({ keys }) => {
    const byKey = new Int32Array(keys.reduce((most, key) => Math.max(most, key + 1), 0)).fill(-1);
    for (const [row, key] of keys.entries()) byKey[key] = row;
    return byKey;
  });
  return (key) =>
    Object.fromEntries(
      fields.map(({ field, vectors, dimensions }, at) => [
        field,
        rows[at][key] >= 0 ? vectorSource(rowOf(vectors, dimensions, rows[at][key])) : undefined,
      ]),
    );
}

function layoutWith(fields: VectorField[], properties: Record<string, estypes.MappingProperty>): IndexLayout {
  const vectors = fields.map(({ field, metric, dimensions, vectors }): [string, estypes.MappingProperty] => [
    field,
    {
      type: "dense_vector",
      dims: dimensions,
      index: true,
      similarity: metric === "cosine" ? "cosine" : "l2_norm",
      index_options: indexOptions(vectors.length <= FLAT_NUMBERS),
    },
  ]);
  return {
    settings: { mapping: { total_fields: { limit: 2 * MOST_FIELDS + fields.length + 100 } } },
    mappings: {
      _source: { excludes: ["private", "private.*", "vector", "vectors.*"] },
      properties: { id: KEYWORD, title: { type: "text" }, ...properties, ...Object.fromEntries(vectors) },
    },
  };
}

export function itemLayout(fields: VectorField[], attributes: AttributeFields, items: StoredItem[]): IndexLayout {
  const mapping = attributes.mapping(items.map((item) => item.attributes));
  return layoutWith(fields, { aliases: KEYWORD, description: { type: "text" }, ...mapping });
}

/** The item's own id, where Elasticsearch can hold it. */
export function itemDocumentId(id: string): string {
  return Buffer.byteLength(id) <= 512 && !/\p{Cs}/u.test(id) ? id : rowId("item", id);
}

export function itemDocument(item: StoredItem, attributes: AttributeFields, vectors: object): Document {
  const { id, title, description, aliases } = item;
  return [itemDocumentId(id), { id, title, description, aliases, ...attributes.source(item.attributes), ...vectors }];
}

export function reviewLayout(fields: VectorField[]): IndexLayout {
  const number = { type: "double" } as const;
  const text = { type: "text" } as const;
  return layoutWith(fields, {
    item: KEYWORD,
    text,
    rating: number,
    sentiment: number,
    disagreement: number,
    time: DATE,
  });
}

/** `disagreement` is how far the rating is from the sentiment, as a share of the scale. */
export function reviewSource(review: StoredReview, scale: Scale | undefined, vectors: object): object {
  const { id, item, rating, sentiment = Number.NaN, time } = review;
  if (review.unquoted) return { id, item, rating, time };
  const disagreement = scale && Math.abs(rating - sentiment) / (scale.max - scale.min);
  const [title, text] = [mask(review.title), mask(review.text)];
  return { id, item, rating, time, title, text, sentiment, disagreement, ...vectors };
}

export const ACTIVITY_LAYOUT: IndexLayout = {
  settings: { number_of_shards: 1 },
  mappings: { properties: { time: DATE, type: KEYWORD, source: KEYWORD, count: { type: "long" } } },
};

export function activityDocument(
  source: "reindex" | "live",
  { day, type, count }: { day: number; type: string; count: number },
): Document {
  return [`${source}:${type}:${day}`, { time: day * DAY_MS, type, source, count }];
}
