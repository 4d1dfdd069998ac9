import type { estypes } from "@elastic/elasticsearch";
import pRetry, { type Options } from "p-retry";
import type { Cluster } from "./cluster.js";
import { ClusterError } from "./failure.js";

type Stats = estypes.IndicesStatsShardStats;

/** Of the journal and the event log. */
export const LOG_SETTINGS: estypes.IndicesIndexSettings = {
  // One shard, because a shard's sequence numbers are the order of writing.
  number_of_shards: 1,
  refresh_interval: "1s",
  translog: { durability: "request" },
  // By default, what was erased would be kept 12 hours for a replica that is away.
  soft_deletes: { retention_lease: { period: "30s" } },
};

/** The only shard of an index, whose sequence numbers order all writes to it. */
export class OnlyShard {
  constructor(
    private readonly cluster: Cluster,
    private readonly index: string,
  ) {}

  /** Changes when the index is created again, or restored from a snapshot. */
  async history(): Promise<string> {
    const name = ["index.uuid", "index.history.uuid"];
    const found = await this.cluster.quickly((client, options) =>
      client.indices.getSettings({ index: this.index, name, flat_settings: true, local: true }, options),
    );
    const settings = Object.values(found)[0]?.settings;
    return name.map((setting) => settings?.[setting]).join();
  }

  /** Waits until every copy holds every write up to `sequenceNumber`. Resolves to how far that is true by then. */
  async checkpointPast(sequenceNumber: number): Promise<number> {
    const checkpoint = (stats?: Stats): number => stats?.seq_no?.global_checkpoint ?? -1;
    const passed = (stats?: Stats): boolean => checkpoint(stats) >= sequenceNumber;
    return checkpoint(await this.until(passed, "is slow to finish earlier writes", { retries: 11, minTimeout: 2 }));
  }

  /**
   * Merges away what was replaced or deleted. A merge spares recent operations while a retention lease holds them for
   * the replicas. Leases move on every 30 seconds, and no call or setting hurries them.
   */
  async expunge(): Promise<void> {
    const { cluster, index } = this;
    await cluster.patiently((client, options) => client.indices.flush({ index }, options));
    await cluster.patiently((client, options) => client.indices.refresh({ index }, options));
    const before = await this.stats();
    if (before?.docs?.deleted === 0) return;
    const last = before?.seq_no?.max_seq_no ?? -1;
    const released = (stats?: Stats): boolean =>
      stats?.retention_leases?.leases.every((lease) => lease.retaining_seq_no > last) ?? false;
    await this.until(released, "still keeps deleted writes for a replica", {
      retries: 200,
      minTimeout: 500,
      factor: 1,
    });
    await cluster.patiently(async (client, options) => {
      await client.indices.flush({ index }, options);
      await client.indices.forcemerge({ index, max_num_segments: 1 }, options);
      await client.indices.refresh({ index }, options);
    });
  }

  private until(holds: (stats?: Stats) => boolean, complaint: string, retries: Options): Promise<Stats | undefined> {
    let notYet: ClusterError | undefined;
    return pRetry(
      async () => {
        const stats = await this.stats();
        if (holds(stats)) return stats;
        notYet = new ClusterError(`${this.cluster.description} ${complaint}. Try again.`);
        throw notYet;
      },
      { ...retries, shouldRetry: ({ error }) => error === notYet },
    );
  }

  /** Of the primary copy. */
  private async stats(): Promise<Stats | undefined> {
    const { indices } = await this.cluster.quickly((client, options) =>
      client.indices.stats({ index: this.index, metric: "docs", level: "shards" }, options),
    );
    return Object.values(indices ?? {})[0]?.shards?.[0]?.find(({ routing }) => routing?.primary);
  }
}
