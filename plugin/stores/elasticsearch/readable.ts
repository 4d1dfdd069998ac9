// Applies live writes to the indexes that a shop's own queries read.

import type { estypes } from "@elastic/elasticsearch";
import { inBatches } from "../../common/async.js";
import { DAY_MS } from "../../rows/time.js";
import type { ItemUpdate, ReadableIndexes } from "../contract/readable.js";
import { bulkOperation, indexing, sendInBatches } from "./bulk.js";
import { ignoring, NO_INDEX } from "./failure.js";
import type { Indexes } from "./indexes.js";
import { AttributeFields } from "./readable-attributes.js";
import {
  activityDocument,
  itemDocument,
  itemDocumentId,
  vectorFieldOf,
  vectorSource,
  WRITING,
} from "./readable-documents.js";
import type { GenerationHeader } from "./reader.js";

/** The most hits that a search gives. */
const MOST_HITS = 10_000;
const IDS_PER_SEARCH = 2_000;

interface Counts {
  types: { buckets: { key: string; days: { buckets: { key: number; doc_count: number }[] } }[] };
}

export class ElasticsearchReadable implements ReadableIndexes {
  private readonly attributes: AttributeFields;

  constructor(
    private readonly indexes: Indexes,
    private readonly header: GenerationHeader,
  ) {
    this.attributes = new AttributeFields(header.manifest.publicAttributes);
  }

  fieldOf(space: string): { index: string; field: string } | undefined {
    const { manifest, spaces } = this.header;
    const published = spaces.some(({ name }) => name === space) ? vectorFieldOf(manifest, space) : undefined;
    return published && { index: this.indexes.names.of(published.kind, manifest.id), field: published.field };
  }

  /** A later generation is left alone: there the id may name a review that has replaced this one. */
  async removeReviews(ids: readonly string[]): Promise<void> {
    const { cluster, names } = this.indexes;
    for (const { mark, aliases } of await this.indexes.list(names.of("reviews", "*"), "quickly")) {
      const index = names.of("reviews", mark?.generation ?? "", WRITING);
      if (!aliases.includes(index) || (mark?.generation ?? "") > this.header.manifest.id) continue;
      for await (const id of inBatches(ids, IDS_PER_SEARCH)) {
        const search = cluster.searching({ index, query: { terms: { id } }, size: MOST_HITS, _source: false });
        const hits = (await cluster.quickly(search).catch(ignoring(NO_INDEX))) ?? [];
        await this.send(
          index,
          hits.map(({ _id }) => bulkOperation("delete", { _id })),
        );
      }
    }
  }

  updateItems(updates: readonly ItemUpdate[]): Promise<void> {
    const operations = updates.map(({ item, isListed, vectors }) => {
      if (!isListed) return bulkOperation("delete", { _id: itemDocumentId(item.id) });
      const fields = Object.entries(vectors).flatMap(([space, vector]) => {
        const field = this.fieldOf(space)?.field;
        return field ? [[field, vectorSource(vector)]] : [];
      });
      return indexing(itemDocument(item, this.attributes, Object.fromEntries(fields)));
    });
    return this.send(this.aliasOf("items"), operations);
  }

  /** Writes only the counts that differ, so that a quiet shop costs two searches. */
  async countLiveEvents(): Promise<void> {
    const { cluster, names } = this.indexes;
    const search: estypes.SearchRequest = {
      index: names.of("events"),
      size: 0,
      allow_partial_search_results: false,
      query: { range: { at: { gt: this.header.manifest.eventsReadAt ?? 0 } } },
      aggs: {
        types: {
          terms: { field: "type" },
          aggs: { days: { date_histogram: { field: "time", fixed_interval: "1d", min_doc_count: 1 } } },
        },
      },
    };
    const counted = await this.indexes.ifPresent("events", () =>
      cluster.quickly((client, options) => client.search<never, Counts>(search, options)),
    );
    if (!counted) return;
    const index = this.aliasOf("activity");
    const hits = await cluster.quickly(
      cluster.searching<{ count: number }>({ index, query: { term: { source: "live" } }, size: MOST_HITS }),
    );
    const written = new Map(hits.map(({ _id, _source }) => [_id, _source?.count]));
    const operations: string[] = [];
    for (const { key: type, days } of counted.aggregations?.types.buckets ?? []) {
      for (const { key, doc_count: count } of days.buckets) {
        const document = activityDocument("live", { day: key / DAY_MS, type, count });
        if (written.get(document[0]) !== count) operations.push(indexing(document));
        written.delete(document[0]);
      }
    }
    await this.send(index, [...operations, ...Array.from(written.keys(), (_id) => bulkOperation("delete", { _id }))]);
  }

  private aliasOf(part: string): string {
    return this.indexes.names.of(part, this.header.manifest.id, WRITING);
  }

  /** An index that a reindex has just removed needs no more changes. */
  private async send(index: string, operations: string[]): Promise<void> {
    await sendInBatches(this.indexes.cluster, { index, refresh: true }, operations, (each) => each, NO_INDEX);
  }
}
