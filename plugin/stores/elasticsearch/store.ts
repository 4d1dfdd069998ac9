import { hasCode } from "../../common/errors.js";
import { type Manifest, requireCurrentFormat } from "../contract/manifest.js";
import type { ElasticsearchSettings } from "../contract/settings.js";
import {
  firstSecret,
  HISTORY_LENGTH,
  type Journal,
  type Pointer,
  type Publisher,
  type Snapshot,
  type Store,
} from "../contract/store.js";
import { Cluster } from "./cluster.js";
import { ElasticsearchEventLog } from "./events.js";
import { NO_INDEX } from "./failure.js";
import { readHistory } from "./history.js";
import { Indexes } from "./indexes.js";
import { ElasticsearchJournal } from "./journal.js";
import { Lock } from "./lock.js";
import { ElasticsearchPublisher } from "./publisher.js";
import { HEADER_ID } from "./reader.js";
import { openSnapshot } from "./snapshot.js";

class ElasticsearchStore implements Store {
  readonly description: string;
  readonly journal: Journal;
  readonly events: ElasticsearchEventLog;

  constructor(private readonly indexes: Indexes) {
    this.description = `${indexes.cluster.description}, prefix ${indexes.names.prefix}`;
    this.journal = new ElasticsearchJournal(indexes, () => firstSecret(this));
    this.events = new ElasticsearchEventLog(indexes);
  }

  /** The pointer is two aliases. One request resolves both against the same state of the cluster. */
  async pointer(): Promise<Pointer | undefined> {
    const { cluster, names } = this.indexes;
    const tables = names.of("tables", "");
    const wanted = ["current", "previous"].map((alias) => ({
      _index: names.of(alias),
      _id: HEADER_ID,
      _source: false,
    }));
    const { docs } = await cluster.quickly((client, options) => client.mget({ docs: wanted }, options));
    const [current, previous] = docs.map((doc) => {
      // Even a read that failed says which index the alias stands for.
      if (doc._index.startsWith(tables)) return doc._index.slice(tables.length);
      if ("error" in doc && doc.error.type !== NO_INDEX) cluster.sourceOf(doc);
      return undefined;
    });
    if (!current) return undefined;
    return previous ? { current, previous } : { current };
  }

  /** The history is written after a switch, so an indexer that died between the two has left the current one out. */
  async history(): Promise<Manifest[]> {
    const [pointer, recorded] = await Promise.all([this.pointer(), readHistory(this.indexes)]);
    if (!pointer || recorded.some(({ id }) => id === pointer.current)) return recorded;
    try {
      const { manifest } = await openSnapshot(this.indexes, pointer.current);
      return [manifest, ...recorded.slice(0, HISTORY_LENGTH - 1)].sort((a, b) => (a.id < b.id ? 1 : -1));
    } catch (error) {
      if (hasCode(error, "unavailable")) throw error;
      return recorded;
    }
  }

  async open(generation: string, { anyFormat = false } = {}): Promise<Snapshot> {
    const snapshot = await openSnapshot(this.indexes, generation);
    if (!anyFormat) requireCurrentFormat(snapshot.manifest);
    return snapshot;
  }

  async lock(): Promise<Publisher> {
    const lock = new Lock(this.indexes);
    const publisher = new ElasticsearchPublisher(this.indexes, lock);
    // Made here, so that a server which may only read finds the secret in place.
    await this.journal.secret();
    try {
      await lock.take();
      await this.indexes.raiseFormat();
    } catch (error) {
      await publisher.release();
      throw error;
    }
    return publisher;
  }

  close(): Promise<void> {
    return this.indexes.cluster.close();
  }
}

/** Sends nothing: a cluster that is down fails the calls that need it, not the opening. */
export async function openElasticsearchStore(settings: ElasticsearchSettings): Promise<Store> {
  return new ElasticsearchStore(new Indexes(new Cluster(settings), settings));
}
