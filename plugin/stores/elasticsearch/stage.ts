import { setMaxListeners } from "node:events";
import type { Sequence } from "../../common/async.js";
import { RevectorError } from "../../common/errors.js";
import { type DistinctVectors, distinctVectors } from "../contract/distinct.js";
import type { GenerationDraft, Space } from "../contract/store.js";
import { Batch, type Document, indexing, load, sending } from "./bulk.js";
import { type Indexes, type IndexLayout, type IndexPart, PARTS } from "./indexes.js";
import { type GenerationHeader, HEADER_ID, type HeaderSource } from "./reader.js";
import { RECORD_LAYOUTS, recordDocuments } from "./records.js";
import { ROW_LAYOUT, rowDocuments, type TableSize } from "./rows.js";
import { pointDocument, type SpaceEntry, vectorLayout } from "./vectors.js";

/** Ends the aliases that a generation is written through. */
export const LOADING = "loading";

interface PlannedSpace {
  entry: SpaceEntry;
  documents: Iterable<Document>;
}

function* pointDocuments(entry: SpaceEntry, { vectors, starts, keys }: DistinctVectors): Iterable<Document> {
  for (let index = 0; index < entry.distinct; index++) {
    const vector = vectors.subarray(index * entry.dimensions, (index + 1) * entry.dimensions);
    yield pointDocument(entry, index, vector, keys.subarray(starts[index], starts[index + 1]));
  }
}

function planSpaces(spaces: Space[]): PlannedSpace[] {
  let first = 0;
  return spaces.map((space, index) => {
    const points = distinctVectors(space);
    const { name, metric, dimensions, keys } = space;
    const distinct = points.count;
    const entry = { name, metric, dimensions, field: `vector${index}`, first, distinct, keys: keys.length };
    first += distinct;
    return { entry, documents: pointDocuments(entry, points) };
  });
}

function* allDocuments(planned: PlannedSpace[]): Iterable<Document> {
  for (const { documents } of planned) yield* documents;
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

interface Plan {
  parts: Record<IndexPart, [IndexLayout, Sequence<Document>]>;
  spaces: SpaceEntry[];
  /** Filled as the documents of the tables are read. */
  tables: TableSize[];
}

/** The layout and the documents of each index. */
function planGeneration({ manifest, records, ...draft }: GenerationDraft): Plan {
  const planned = planSpaces(draft.spaces);
  const spaces = planned.map(({ entry }) => entry);
  const tables: TableSize[] = [];
  const parts: Plan["parts"] = {
    reviews: [RECORD_LAYOUTS.reviews, recordDocuments(records.reviews, manifest.scale)],
    items: [RECORD_LAYOUTS.items, recordDocuments(records.items)],
    tables: [ROW_LAYOUT, rowDocuments(draft.tables, tables)],
    vectors: [vectorLayout(spaces), allDocuments(planned)],
  };
  return { parts, spaces, tables };
}

/** Writes and verifies the four indexes of a generation. */
export async function writeGeneration(indexes: Indexes, draft: GenerationDraft, signal?: AbortSignal): Promise<void> {
  const { cluster, names } = indexes;
  const { manifest } = draft;
  const { parts, spaces, tables } = planGeneration(draft);
  const aliasOf = (part: IndexPart): string => names.of(part, manifest.id, LOADING);
  const written = { reviews: 0, items: 0, tables: 0, vectors: 0 };
  await forEachPart(signal, async (part, stop) => {
    const index = names.of(part, manifest.id);
    const [{ settings, mappings }, documents] = parts[part];
    await indexes.create(
      index,
      aliasOf(part),
      { settings: { refresh_interval: -1, ...settings }, mappings },
      manifest.id,
    );
    written[part] = await load(cluster, aliasOf(part), documents, stop);
    await verify(indexes, index, written[part], stop);
  });

  const records = { reviews: written.reviews, items: written.items };
  const header: GenerationHeader = { manifest, records, tables, spaces };
  const source: HeaderSource = { generation: manifest.id, header: JSON.stringify(header) };
  const request = { index: aliasOf("tables"), refresh: true };
  await cluster.patiently(sending(cluster, request, new Batch([indexing([HEADER_ID, source])])), signal);
}
