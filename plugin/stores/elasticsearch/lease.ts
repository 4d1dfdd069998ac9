import { setTimeout as sleep } from "node:timers/promises";
import { Worker, workerData } from "node:worker_threads";
import { builtModule } from "../../common/built.js";
import type { ElasticsearchSettings } from "../contract/settings.js";
import { Cluster } from "./cluster.js";
import { CONFLICT, ignoring } from "./failure.js";

const ID = "lock";

export interface LeaseState {
  /** Absent when the lock is free. */
  holder?: string;
  version?: { if_seq_no?: number; if_primary_term?: number };
}

/** The document that says who holds the lock. Every change is conditional on the state that was read. */
export class Lease {
  constructor(
    private readonly cluster: Cluster,
    private readonly index: string,
  ) {}

  read(): Promise<LeaseState> {
    return this.cluster.patiently(async (client, options) => {
      const [doc] = (await client.mget<LeaseState>({ index: this.index, ids: [ID] }, options)).docs;
      const source = this.cluster.sourceOf(doc);
      if (!source || "error" in doc) return {};
      return { holder: source.holder, version: { if_seq_no: doc._seq_no, if_primary_term: doc._primary_term } };
    });
  }

  /** Does nothing if the document has changed since `seen`. */
  async replace(seen: LeaseState, holder: string | undefined): Promise<void> {
    const condition = seen.version ?? { op_type: "create" as const };
    await this.cluster
      .patiently((client, options) =>
        client.index({ index: this.index, id: ID, require_alias: true, document: { holder }, ...condition }, options),
      )
      .catch(ignoring(CONFLICT));
  }
}

interface Heartbeat {
  connection: ElasticsearchSettings;
  index: string;
  holder: string;
  intervalMs: number;
}

/** A thread of its own renews the lease, so that a holder whose main thread is busy keeps the lock. */
export function startHeartbeat(heartbeat: Heartbeat): Worker {
  return new Worker(builtModule(import.meta.url), { workerData: { heartbeat }, execArgv: [] });
}

async function renewLease({ connection, index, holder, intervalMs }: Heartbeat): Promise<void> {
  const lease = new Lease(new Cluster(connection), index);

  for (;;) {
    try {
      const seen = await lease.read();
      if (seen.holder !== holder) break;
      await lease.replace(seen, holder);
    } catch {
      // The cluster may come back. If the lock is taken meanwhile, the holder learns it when it activates.
    }
    await sleep(intervalMs);
  }
}

if (workerData?.heartbeat?.holder) void renewLease(workerData.heartbeat);
