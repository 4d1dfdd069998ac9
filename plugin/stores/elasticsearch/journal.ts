// The journal as an index of one shard, in which an entry's sequence is its `_seq_no` + 1.
//
// Concurrent writes finish out of order, so a search can show 7 before 6, and the highest number seen is no safe cursor.
// Each writer therefore waits until the shard's global checkpoint has passed its entries, and stores that checkpoint as
// the watermark. A search that shows the watermark shows everything up to it, so readers take it as their cursor.
//
// Past the watermark, a search can show a write that a failover then loses. The new primary gives its number out again
// under a higher primary term, so a reader that meets a higher term must start afresh.

import type { estypes } from "@elastic/elasticsearch";
import {
  historyChanged,
  JOURNAL_PAGE,
  type Journal,
  type JournalCursor,
  type JournalEntry,
  type JournalPage,
  type Replacement,
  type StoredEntry,
} from "../contract/journal.js";
import { bulkOperation, indexing, sendInBatches, sending } from "./bulk.js";
import type { Cluster } from "./cluster.js";
import { CONFLICT, ignoring } from "./failure.js";
import { type Indexes, type IndexLayout, STORED_ONLY } from "./indexes.js";
import { LOG_SETTINGS, OnlyShard } from "./shard.js";

const SECRET = "secret";
const WATERMARK = "watermark";

/** An entry, the watermark or the secret. */
type Source = Partial<JournalEntry> & { settled?: number; secret?: string };
type Hit = Pick<estypes.SearchHit<Source>, "_id" | "_source" | "_seq_no" | "_primary_term">;

const LAYOUT: IndexLayout = {
  settings: LOG_SETTINGS,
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

function entryId(key: string): string {
  return `entry:${key}`;
}

function entryOf({ _source, _seq_no = 0, _primary_term }: Hit): StoredEntry | undefined {
  if (_source?.body === undefined) return undefined;
  return { ...(_source as JournalEntry), sequence: _seq_no + 1, term: _primary_term };
}

/** Names an entry for a bulk operation, which then fails if the entry has changed. */
function asRead({ key, sequence, term }: StoredEntry): estypes.BulkOperationBase {
  return { _id: entryId(key), if_seq_no: sequence - 1, if_primary_term: term };
}

function writing({ key, owner, body }: JournalEntry): string {
  return bulkOperation("index", { _id: entryId(key) }, { key, owner, body });
}

function replacing({ entry: { key, owner, body }, over }: Replacement): string {
  return bulkOperation(over ? "index" : "create", over ? asRead(over) : { _id: entryId(key) }, { key, owner, body });
}

export class ElasticsearchJournal implements Journal {
  private readonly cluster: Cluster;
  private readonly index: string;
  private readonly shard: OnlyShard;

  constructor(
    private readonly indexes: Indexes,
    private readonly firstSecret: () => Promise<string>,
  ) {
    this.cluster = indexes.cluster;
    this.index = indexes.names.of("journal");
    this.shard = new OnlyShard(this.cluster, this.index);
  }

  secret(): Promise<string> {
    const { cluster, index } = this;
    const stored = async (): Promise<string | undefined> =>
      (await cluster.quickly(cluster.getting<Source>(index, [SECRET])))[0]?.secret;
    return this.indexes.using("journal", LAYOUT, async () => {
      const existing = await stored();
      if (existing) return existing;
      const document = { secret: await this.firstSecret() };
      await cluster
        .quickly((client, options) =>
          client.index({ index, id: SECRET, op_type: "create", require_alias: true, refresh: true, document }, options),
        )
        .catch(ignoring(CONFLICT));
      return (await stored()) as string;
    });
  }

  setSecret(secret: string): Promise<void> {
    return this.append([[SECRET, { secret }] as const], indexing);
  }

  write(entries: readonly JournalEntry[]): Promise<void> {
    const latest = new Map(entries.map(({ key }, position) => [key, position]));
    // With each key once, a retry of some entries cannot put an earlier one after its replacement.
    return this.append(
      entries.filter(({ key }, position) => latest.get(key) === position),
      writing,
    );
  }

  replace(replacements: readonly Replacement[]): Promise<void> {
    return this.append(replacements, replacing);
  }

  async *read(from: JournalCursor): AsyncIterable<JournalPage> {
    const { cluster, index } = this;
    const range = { _seq_no: { gte: from.sequence } };
    const search = { query: { range }, sort: "_seq_no", size: JOURNAL_PAGE, seq_no_primary_term: true };
    const [history, first = []] =
      (await this.indexes.ifPresent("journal", () =>
        Promise.all([this.shard.history(), cluster.quickly(cluster.searching<Source>({ index, ...search }))]),
      )) ?? [];
    if (from.history && history !== from.history) throw historyChanged();
    // The watermark holds only for the point in time at which it was read, so all pages are read at that one.
    const watermark = { ...search, query: { ids: { values: [WATERMARK] } } };
    const pages = first.length < JOURNAL_PAGE ? [first] : cluster.scan<Source>(index, watermark, search);
    let [cursor, settled] = [from, 0];
    for await (const hits of pages) {
      const term = Math.max(cursor.term ?? 0, ...hits.map((hit) => hit._primary_term ?? 0));
      if (from.term && term > from.term) throw historyChanged();
      const mark = hits.find((hit) => hit._id === WATERMARK);
      // In a copy of the index, the watermark keeps its value but not its number.
      if (mark) settled = Math.min(mark._source?.settled ?? 0, mark._seq_no ?? 0);
      const entries = hits.flatMap((hit) => entryOf(hit) ?? []);
      const reached = hits === first ? settled : Math.min(settled, entries.at(-1)?.sequence ?? 0);
      cursor = { sequence: Math.max(cursor.sequence, reached), history, term };
      yield { entries, cursor };
    }
  }

  async get(keys: readonly string[]): Promise<(StoredEntry | undefined)[]> {
    if (keys.length === 0) return [];
    const { cluster, index } = this;
    const ids = keys.map(entryId);
    const found = await this.indexes.ifPresent("journal", async () => {
      const { docs } = await cluster.quickly((client, options) => client.mget<Source>({ index, ids }, options));
      return docs.map((doc) => cluster.sourceOf(doc) && entryOf(doc));
    });
    return found ?? keys.map(() => undefined);
  }

  async remove(entries: readonly StoredEntry[]): Promise<void> {
    const { cluster, index } = this;
    const deleting = (entry: StoredEntry): string => bulkOperation("delete", asRead(entry));
    await sendInBatches(cluster, { index, refresh: true }, entries, deleting, CONFLICT);
  }

  async forget(owner: string): Promise<void> {
    const { cluster, index } = this;
    const search = { index, query: { term: { owner } }, size: JOURNAL_PAGE, seq_no_primary_term: true };
    await this.indexes.ifPresent("journal", async () => {
      for (;;) {
        const hits = await cluster.quickly(cluster.searching<Source>(search));
        if (hits.length === 0) return;
        await this.remove(hits.flatMap((hit) => entryOf(hit) ?? []));
      }
    });
  }

  async purge(): Promise<void> {
    await this.indexes.ifPresent("journal", () => this.shard.expunge());
  }

  private async append<Entry>(entries: readonly Entry[], operationOf: (entry: Entry) => string): Promise<void> {
    if (entries.length === 0) return;
    const { cluster, index } = this;
    await this.indexes.using("journal", LAYOUT, async () => {
      const last = await sendInBatches(cluster, { index }, entries, operationOf, CONFLICT);
      const settled = (await this.shard.checkpointPast(last)) + 1;
      // As its own version, the watermark never moves back. The refresh happens even when a later one is in place.
      const target = { _id: WATERMARK, version: settled, version_type: "external_gte" } as const;
      const watermark = bulkOperation("index", target, { settled });
      await cluster.quickly(sending(cluster, { index, refresh: true }, [watermark], CONFLICT));
    });
  }
}
