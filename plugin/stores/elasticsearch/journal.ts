import { randomBytes } from "node:crypto";
import type { estypes } from "@elastic/elasticsearch";
import type { Journal, JournalEntry } from "../contract/store.js";
import { batches, sending } from "./bulk.js";
import type { Cluster } from "./cluster.js";
import { CONFLICT, ignoring } from "./failure.js";
import type { Indexes, IndexLayout } from "./indexes.js";
import { OnlyShard } from "./shard.js";

const PAGE = 1_000;
const SECRET = "secret";
const WATERMARK = "watermark";

/** An entry, the watermark or the secret. */
type Stored = Partial<JournalEntry> & { settled?: number; secret?: string };

const STORED_ONLY = { type: "keyword", index: false, doc_values: false } as const;
const LAYOUT: IndexLayout = {
  settings: {
    // One shard, because a shard's sequence numbers are the journal's order.
    number_of_shards: 1,
    refresh_interval: "1s",
    translog: { durability: "request" },
    // By default, erased entries would be kept 12 hours for a replica that is away.
    soft_deletes: { retention_lease: { period: "30s" } },
  },
  mappings: {
    properties: {
      key: STORED_ONLY,
      owner: { type: "keyword" },
      body: STORED_ONLY,
      settled: { type: "long", index: false },
      secret: STORED_ONLY,
    },
  },
};

/**
 * An entry's place is its `_seq_no` + 1. Concurrent writes finish out of order, so a search can show place 7 before
 * place 6, and the highest place seen is no safe cursor. Each writer therefore waits until the shard's global
 * checkpoint has passed its entries, and writes that checkpoint as the watermark. A search that shows the watermark
 * shows everything up to it, so readers take it as their cursor and need no privilege but reading.
 */
export class ElasticsearchJournal implements Journal {
  private readonly cluster: Cluster;
  private readonly index: string;
  private readonly shard: OnlyShard;

  constructor(private readonly indexes: Indexes) {
    this.cluster = indexes.cluster;
    this.index = indexes.names.of("journal");
    this.shard = new OnlyShard(this.cluster, this.index);
  }

  secret(): Promise<string> {
    const { cluster, index } = this;
    const stored = async (): Promise<string | undefined> =>
      (await cluster.quickly(cluster.getting<Stored>(index, [SECRET])))[0]?.secret;
    return this.indexes.using("journal", LAYOUT, async () => {
      const existing = await stored();
      if (existing) return existing;
      const document = { secret: randomBytes(32).toString("hex") };
      await cluster
        .quickly((client, options) =>
          client.index({ index, id: SECRET, op_type: "create", require_alias: true, document }, options),
        )
        .catch(ignoring(CONFLICT));
      return (await stored()) as string;
    });
  }

  async write(entries: readonly JournalEntry[]): Promise<void> {
    if (entries.length === 0) return;
    const { cluster, index } = this;
    const latest = new Map(entries.map(({ key }, position) => [key, position]));
    // With each key once, a retry of some entries cannot put an earlier one after its replacement.
    const documents = entries
      .filter(({ key }, position) => latest.get(key) === position)
      .map(({ key, owner, body }) => [`entry:${key}`, { key, owner, body }] as const);
    await this.indexes.using("journal", LAYOUT, async () => {
      let last = -1;
      for await (const batch of batches(documents)) last = await cluster.quickly(sending(cluster, { index }, batch));
      const settled = (await this.shard.checkpointPast(last)) + 1;
      // As its own version, the watermark never moves back. The refresh happens even when a later one is in place.
      const action = { index: { _id: WATERMARK, version: settled, version_type: "external_gte" } };
      const watermark = `${JSON.stringify(action)}\n${JSON.stringify({ settled })}\n`;
      await cluster.quickly(sending(cluster, { index, refresh: true }, [watermark], CONFLICT));
    });
  }

  async read(cursor: number): ReturnType<Journal["read"]> {
    const hits = (await this.indexes.ifPresent("journal", () => this.hitsAfter(cursor))) ?? [];
    const entries = hits
      .filter((hit) => hit._source?.body !== undefined)
      .map((hit) => ({ ...(hit._source as JournalEntry), sequence: hit.sort?.[0] + 1 }));
    const settled = hits.find((hit) => hit._id === WATERMARK)?._source?.settled ?? 0;
    return { entries, cursor: Math.max(cursor, settled) };
  }

  async forget(owner: string): Promise<void> {
    const { cluster, index } = this;
    const search = { index, query: { term: { owner } }, size: PAGE, _source: false, seq_no_primary_term: true };
    await this.indexes.ifPresent("journal", async () => {
      for (;;) {
        const hits = await cluster.quickly(cluster.searching(search));
        if (hits.length === 0) return;
        // Conditional, so that an entry written since under the same key survives.
        const deletions = hits.map(
          ({ _id, _seq_no, _primary_term }) =>
            `${JSON.stringify({ delete: { _id, if_seq_no: _seq_no, if_primary_term: _primary_term } })}\n`,
        );
        await cluster.quickly(sending(cluster, { index, refresh: true }, deletions, CONFLICT));
      }
    });
  }

  async purge(): Promise<void> {
    await this.indexes.ifPresent("journal", () => this.shard.expunge());
  }

  private async hitsAfter(cursor: number): Promise<estypes.SearchHit<Stored>[]> {
    const { cluster, index } = this;
    const search = { query: { range: { _seq_no: { gte: cursor } } }, sort: "_seq_no", size: PAGE };
    const first = await cluster.quickly(cluster.searching<Stored>({ index, ...search }));
    if (first.length < PAGE) return first;
    // The watermark vouches only for the view that it was read from, so all pages come from one.
    const hits: estypes.SearchHit<Stored>[] = [];
    for await (const page of cluster.scan<Stored>(index, search)) hits.push(...page);
    return hits;
  }
}
