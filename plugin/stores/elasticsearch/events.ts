import type { estypes } from "@elastic/elasticsearch";
import { DAY_MS } from "../../rows/time.js";
import type { DailyCount, EventLog, StoredEvent } from "../contract/events.js";
import { bulkOperation, sendInBatches, sending } from "./bulk.js";
import type { Cluster } from "./cluster.js";
import { CONFLICT } from "./failure.js";
import { type Indexes, type IndexLayout, STORED_ONLY } from "./indexes.js";
import { LOG_SETTINGS, OnlyShard } from "./shard.js";

const PAGE = 5_000;
/** `countsAfter` gives only this many counts, the largest. */
const MOST_COUNTS = 10_000;
/** Most calls ask for events, so a missing index is not looked for again within this time. */
const ABSENT_MS = 400;

const KEYWORD = { type: "keyword" } as const;
const DATE = { type: "date", format: "epoch_millis||strict_date_optional_time" } as const;

const LAYOUT: IndexLayout = {
  settings: LOG_SETTINGS,
  mappings: {
    properties: {
      key: STORED_ONLY,
      at: DATE,
      item: KEYWORD,
      type: KEYWORD,
      time: DATE,
      user: KEYWORD,
      session: KEYWORD,
      order: KEYWORD,
      id: STORED_ONLY,
      quantity: { type: "double" },
      query: STORED_ONLY,
      counted: KEYWORD,
    },
  },
};

/** `counted` is the type, the day and the item in one term, which is far quicker to aggregate than three. */
type Source = StoredEvent & { counted: string };

function eventOf({ _source }: estypes.SearchHit<Source>): StoredEvent {
  const { counted: _, ...event } = _source as Source;
  return event;
}

/** An index of its own, which only the first event creates. */
export class ElasticsearchEventLog implements EventLog {
  private readonly cluster: Cluster;
  private readonly index: string;
  private absentUntil = 0;

  constructor(private readonly indexes: Indexes) {
    this.cluster = indexes.cluster;
    this.index = indexes.names.of("events");
  }

  append(events: readonly StoredEvent[]): Promise<void> {
    return this.write("index", events);
  }

  addMissing(events: readonly StoredEvent[]): Promise<void> {
    return this.write("create", events);
  }

  async latest(by: "user" | "session", id: string, limit: number, after = 0): Promise<StoredEvent[]> {
    const { cluster, index } = this;
    const query = { bool: { filter: [{ term: { [by]: id } }, { range: { at: { gt: after } } }] } };
    const search = { index, query, sort: { _seq_no: "desc" as const }, size: limit };
    const hits = await this.unlessAbsent(() => cluster.quickly(cluster.searching<Source>(search)));
    return hits.map(eventOf).reverse();
  }

  countsAfter(at: number): Promise<DailyCount[]> {
    const search = {
      index: this.index,
      size: 0,
      allow_partial_search_results: false,
      query: { bool: { filter: { range: { at: { gt: at } } }, must_not: { term: { type: "return" } } } },
      aggs: { counts: { terms: { field: "counted", size: MOST_COUNTS } } },
    };
    type Counts = { counts: { buckets: { key: string; doc_count: number }[] } };
    return this.unlessAbsent(async () => {
      const { aggregations } = await this.cluster.quickly((client, options) =>
        client.search<never, Counts>(search, options),
      );
      return (aggregations?.counts.buckets ?? []).map(({ key, doc_count: count }) => {
        const [type, day, item] = JSON.parse(key);
        return { item, type, day, count };
      });
    });
  }

  async *scan(): AsyncIterable<StoredEvent[]> {
    if (!(await this.indexes.has("events"))) return;
    for await (const hits of this.cluster.scan<Source>(this.index, { sort: "_seq_no", size: PAGE })) {
      if (hits.length > 0) yield hits.map(eventOf);
    }
  }

  async remove(keys: readonly string[]): Promise<void> {
    if (keys.length === 0) return;
    const deletions = keys.map((_id) => bulkOperation("delete", { _id }));
    await this.cluster.quickly(sending(this.cluster, { index: this.index, refresh: true }, deletions));
  }

  async forget(user: string): Promise<void> {
    await this.indexes.ifPresent("events", () =>
      // A page's sessions and orders go before the page, so that a retry after a failure still finds them.
      this.removeMatches({ term: { user } }, (events) => {
        const should = (["session", "order"] as const).map((field) => ({
          terms: { [field]: events.flatMap((event) => event[field] ?? []) },
        }));
        return this.removeMatches({
          bool: { should, minimum_should_match: 1, must_not: { exists: { field: "user" } } },
        });
      }),
    );
  }

  async purge(): Promise<void> {
    await this.indexes.ifPresent("events", () => new OnlyShard(this.cluster, this.index).expunge());
  }

  private async write(action: "index" | "create", events: readonly StoredEvent[]): Promise<void> {
    if (events.length === 0) return;
    const { cluster, index } = this;
    const operationOf = (event: StoredEvent): string => {
      const counted = JSON.stringify([event.type, Math.floor(event.time / DAY_MS), event.item]);
      return bulkOperation(action, { _id: event.key }, { ...event, counted });
    };
    await this.indexes.using("events", LAYOUT, () =>
      sendInBatches(cluster, { index, refresh: true }, events, operationOf, CONFLICT),
    );
    this.absentUntil = 0;
  }

  private async removeMatches(
    query: estypes.QueryDslQueryContainer,
    before?: (events: StoredEvent[]) => Promise<void>,
  ): Promise<void> {
    const { cluster, index } = this;
    for (;;) {
      const hits = await cluster.quickly(cluster.searching<Source>({ index, query, size: PAGE }));
      if (hits.length === 0) return;
      await before?.(hits.map(eventOf));
      await this.remove(hits.map(({ _id }) => _id as string));
    }
  }

  private async unlessAbsent<Row>(read: () => Promise<Row[]>): Promise<Row[]> {
    if (performance.now() < this.absentUntil) return [];
    const rows = await this.indexes.ifPresent("events", read);
    if (!rows) this.absentUntil = performance.now() + ABSENT_MS;
    return rows ?? [];
  }
}
