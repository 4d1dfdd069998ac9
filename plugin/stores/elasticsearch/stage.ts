import { setMaxListeners } from "node:events";
import type { Sequence } from "../../common/async.js";
import { RevectorError } from "../../common/errors.js";
import { distinctVectors } from "../contract/distinct.js";
import type { GenerationDraft, Space } from "../contract/store.js";
import { type Document, indexing, load, sending } from "./bulk.js";
import { type Indexes, type IndexLayout, type IndexPart, PARTS } from "./indexes.js";
import { type GenerationHeader, HEADER_ID, type HeaderSource } from "./reader.js";
import { RECORD_LAYOUTS, recordDocuments } from "./records.js";
import { ROW_LAYOUT, rowDocuments, type TableSize } from "./rows.js";
import { pointDocuments, type SpaceEntry, vectorLayout } from "./vectors.js";

/** The suffix of the aliases that a generation is written through. */
export const LOADING = "loading";

function planSpaces(spaces: Space[]): { entries: SpaceEntry[]; documents: Iterable<Document> } {
  const points = spaces.map(distinctVectors);
  let first = 0;
  const entries = spaces.map(({ name, metric, dimensions, keys }, index) => {
    const distinct = points[index].count;
    const entry = { name, metric, dimensions, field: `vector${index}`, first, distinct, keys: keys.length };
    first += distinct;
    return entry;
  });
  function* documents(): Iterable<Document> {
    for (const [index, entry] of entries.entries()) yield* pointDocuments(entry, points[index]);
  }
  return { entries, documents: documents() };
}

async function verify({ cluster }: Indexes, index: string, written: number, signal?: AbortSignal): Promise<void> {
  const stored = await cluster.patiently(async (client, options) => {
    const refreshed = await client.indices.refresh({ index }, options);
    if (refreshed._shards) cluster.requireAllShards(refreshed._shards);
    const { count, _shards } = await client.count({ index }, options);
    cluster.requireAllShards(_shards);
    return count;
  }, signal);
  if (stored === written) return;
  throw new RevectorError(
    "damaged",
    `${index} holds ${stored} of the ${written} documents written. Nothing was published.`,
  );
}

/** All parts at once. A failure stops the others, and is thrown once none is at work, so that the caller can clean up. */
async function forEachPart(
  signal: AbortSignal | undefined,
  work: (part: IndexPart, stop: AbortSignal) => Promise<void>,
): Promise<void> {
  const failed = new AbortController();
  const stop = AbortSignal.any([failed.signal, ...(signal ? [signal] : [])]);
  // Each request in flight listens to it.
  setMaxListeners(0, stop);
  await Promise.all(PARTS.map((part) => work(part, stop).catch((error) => failed.abort(error))));
  stop.throwIfAborted();
}

/** Writes and verifies the four indexes of a generation. */
export async function writeGeneration(indexes: Indexes, draft: GenerationDraft, signal?: AbortSignal): Promise<void> {
  const { cluster, names } = indexes;
  const { manifest } = draft;
  const { entries: spaces, documents: points } = planSpaces(draft.spaces);
  // Filled as the tables are written.
  const tables: TableSize[] = [];
  const parts: Record<IndexPart, [IndexLayout, Sequence<Document>]> = {
    reviews: [RECORD_LAYOUTS.reviews, recordDocuments(draft.records.reviews, manifest.scale)],
    items: [RECORD_LAYOUTS.items, recordDocuments(draft.records.items)],
    tables: [ROW_LAYOUT, rowDocuments(draft.tables, tables)],
    vectors: [vectorLayout(spaces), points],
  };
  const aliasOf = (part: IndexPart): string => names.of(part, manifest.id, LOADING);
  const written = { reviews: 0, items: 0, tables: 0, vectors: 0 };
  await forEachPart(signal, async (part, stop) => {
    const index = names.of(part, manifest.id);
    const [{ settings, mappings }, documents] = parts[part];
    const layout: IndexLayout = { settings: { refresh_interval: -1, ...settings }, mappings };
    await indexes.create(index, aliasOf(part), layout, manifest.id);
    written[part] = await load(cluster, aliasOf(part), documents, stop);
    await verify(indexes, index, written[part], stop);
  });

  const records = { reviews: written.reviews, items: written.items };
  const header: GenerationHeader = { manifest, records, tables, spaces };
  const source: HeaderSource = { generation: manifest.id, header: JSON.stringify(header) };
  const request = { index: aliasOf("tables"), refresh: true };
  await cluster.patiently(sending(cluster, request, [indexing([HEADER_ID, source])]), signal);
}
