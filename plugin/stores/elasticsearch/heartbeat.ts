// A thread of its own renews the lease, so that a holder whose main thread is busy keeps the lock.
import { setTimeout as sleep } from "node:timers/promises";
import { workerData } from "node:worker_threads";
import type { ElasticsearchSettings } from "../settings.js";
import { Cluster } from "./cluster.js";
import { Lease } from "./lease.js";

export interface Heartbeat {
  connection: ElasticsearchSettings;
  index: string;
  holder: string;
  intervalMs: number;
}

const { connection, index, holder, intervalMs } = workerData as Heartbeat;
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
