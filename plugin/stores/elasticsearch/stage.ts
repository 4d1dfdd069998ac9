import { setMaxListeners } from "node:events";
import { inBatches, type Sequence } from "../../common/async.js";
import { RevectorError } from "../../common/errors.js";
import { distinctVectors } from "../contract/distinct.js";
import type { GenerationDraft, Space, StoredItem } from "../contract/store.js";
import { type Document, indexing, load, sending } from "./bulk.js";
import { type Indexes, type IndexLayout, type IndexNames, PARTS } from "./indexes.js";
import { AttributeFields } from "./readable-attributes.js";
import {
  ACTIVITY_LAYOUT,
  activityDocument,
  itemDocument,
  itemLayout,
  reviewLayout,
  reviewSource,
  vectorFields,
  vectorSources,
  WRITING,
} from "./readable-documents.js";
import { type GenerationHeader, HEADER_ID, type HeaderSource } from "./reader.js";
import { RECORD_PROPERTIES, recordDocument } from "./records.js";
import { ROW_PROPERTIES, rowDocuments, type TableSize } from "./rows.js";
import { pointDocuments, type SpaceEntry, vectorLayout } from "./vectors.js";

/** The suffix of the aliases that the engine's own indexes are written through, until their generation is served. */
export const LOADING = "loading";
/** A generation's indexes: those that every format has, and the counts of events. */
export const STAGED = [...PARTS, "activity"] as const;
type Staged = (typeof STAGED)[number];
/** Reviews can be read only once but go to two indexes, so they are held in batches of this size. */
const REVIEWS_AT_ONCE = 10_000;

/** The alias that an index is written through. */
export function writeAlias(names: IndexNames, part: Staged, generation: string): string {
  return names.of(part, generation, part === "tables" || part === "vectors" ? LOADING : WRITING);
}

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

/** All at once. A failure stops the others, and is thrown once none is at work, so that the caller can clean up. */
async function together(
  signal: AbortSignal | undefined,
  jobs: ((stop: AbortSignal) => Promise<unknown>)[],
): Promise<void> {
  const failed = new AbortController();
  const stop = AbortSignal.any([failed.signal, ...(signal ? [signal] : [])]);
  // Each request in flight listens to it.
  setMaxListeners(0, stop);
  await Promise.all(jobs.map((job) => job(stop).catch((error) => failed.abort(error))));
  stop.throwIfAborted();
}

function* mapped<Entry>(entries: Iterable<Entry>, documentOf: (entry: Entry) => Document): Iterable<Document> {
  for (const entry of entries) yield documentOf(entry);
}

/** Writes and verifies the indexes of a generation. */
export async function writeGeneration(indexes: Indexes, draft: GenerationDraft, signal?: AbortSignal): Promise<void> {
  const { cluster, names } = indexes;
  const { manifest } = draft;
  const { entries: spaces, documents: points } = planSpaces(draft.spaces);
  // The items are read twice, since their attributes decide the mapping.
  const items: (readonly [number, StoredItem])[] = [];
  for await (const entry of draft.records.items) items.push(entry);
  const listed = items.filter(([, { unlisted }]) => !unlisted);
  const attributes = new AttributeFields(manifest.publicAttributes);
  const itemFields = vectorFields(manifest, draft.spaces, "items");
  const reviewFields = vectorFields(manifest, draft.spaces, "reviews");
  const layouts: Record<Staged, IndexLayout> = {
    reviews: reviewLayout(reviewFields),
    items: itemLayout(
      itemFields,
      attributes,
      listed.map(([, item]) => item),
    ),
    tables: { mappings: { properties: { ...ROW_PROPERTIES, ...RECORD_PROPERTIES } } },
    vectors: vectorLayout(spaces),
    activity: ACTIVITY_LAYOUT,
  };
  const forEachPart = (work: (part: Staged, stop: AbortSignal) => Promise<void>): Promise<void> =>
    together(
      signal,
      STAGED.map((part) => (stop) => work(part, stop)),
    );
  await forEachPart((part) => {
    const { settings, mappings } = layouts[part];
    const layout: IndexLayout = { settings: { refresh_interval: -1, ...settings }, mappings };
    return indexes.create(names.of(part, manifest.id), writeAlias(names, part, manifest.id), layout, manifest.id);
  });

  const written = { reviews: 0, items: 0, tables: 0, vectors: 0, activity: 0 };
  const loading = (part: Staged, documents: Sequence<Document>) => async (stop: AbortSignal) => {
    const count = await load(cluster, writeAlias(names, part, manifest.id), documents, stop);
    written[part] += count;
  };
  const [itemVectors, reviewVectors] = [vectorSources(itemFields), vectorSources(reviewFields)];
  // Filled as the tables are written.
  const tables: TableSize[] = [];
  await together(signal, [
    loading("tables", rowDocuments(draft.tables, tables)),
    loading(
      "tables",
      mapped(items, (entry) => recordDocument("items", ...entry)),
    ),
    loading(
      "items",
      mapped(listed, ([number, item]) => itemDocument(item, attributes, itemVectors(number))),
    ),
    loading("vectors", points),
    loading(
      "activity",
      mapped(draft.activity ?? [], (count) => activityDocument("reindex", count)),
    ),
    async (stop) => {
      for await (const reviews of inBatches(draft.records.reviews, REVIEWS_AT_ONCE)) {
        await together(stop, [
          loading(
            "tables",
            mapped(reviews, (entry) => recordDocument("reviews", ...entry)),
          ),
          loading(
            "reviews",
            mapped(reviews, ([number, review]) => [
              `${number}`,
              reviewSource(review, manifest.scale, reviewVectors(number)),
            ]),
          ),
        ]);
      }
    },
  ]);
  await forEachPart((part, stop) => verify(indexes, names.of(part, manifest.id), written[part], stop));

  const records = { reviews: written.reviews, items: items.length };
  const header: GenerationHeader = { manifest, records, tables, spaces };
  const source: HeaderSource = { generation: manifest.id, header: JSON.stringify(header) };
  const request = { index: writeAlias(names, "tables", manifest.id), refresh: true };
  await cluster.patiently(sending(cluster, request, [indexing([HEADER_ID, source])]), signal);
}
