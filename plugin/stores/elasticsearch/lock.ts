import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import type { estypes } from "@elastic/elasticsearch";
import { RevectorError } from "../../common/errors.js";
import { connectionOf } from "./connection.js";
import { ClusterError, failedWith } from "./failure.js";
import { HISTORY_LAYOUT } from "./history.js";
import type { Indexes } from "./indexes.js";
import { Lease, type LeaseState, startHeartbeat } from "./lease.js";

const HEARTBEAT_MS = 500;
/** A holder that is silent for this long is taken for dead. */
const SILENCE_MS = 6_000;

/** Watches the lease until it is free or its holder has been silent. No two clocks are compared. */
async function vacancy(lease: Lease): Promise<LeaseState | undefined> {
  const first = await lease.read();
  let seen = first;
  for (let waited = 0; seen.holder && waited < SILENCE_MS; waited += HEARTBEAT_MS / 2) {
    await sleep(HEARTBEAT_MS / 2);
    seen = await lease.read();
    if (seen.holder && seen.version?.if_seq_no !== first.version?.if_seq_no) return undefined;
  }
  return seen;
}

/**
 * The right to publish. A lease alone cannot stop a holder that was paused and wakes after losing it, so the holder
 * also has an alias, which its successor removes and without which its changes of aliases fail whole.
 */
export class Lock {
  private readonly holder = randomUUID();
  private readonly lease: Lease;
  private readonly fence: { index: string; alias: string };
  private heartbeat?: Worker;

  constructor(private readonly indexes: Indexes) {
    this.lease = new Lease(indexes.cluster, indexes.names.of("generations"));
    this.fence = { index: indexes.behind("generations"), alias: indexes.names.of("lock", this.holder) };
  }

  async take(): Promise<void> {
    const { indexes, lease, holder, fence } = this;
    const vacant = await indexes.using("generations", HISTORY_LAYOUT, () => vacancy(lease));
    if (vacant) await lease.replace(vacant, holder);
    if (!(await this.held())) {
      const message = `Another reindex or rollback is running under the prefix "${indexes.names.prefix}". Try again when it has finished.`;
      throw new RevectorError("locked", message);
    }
    this.heartbeat = startHeartbeat({
      connection: connectionOf(indexes.settings),
      index: indexes.names.of("generations"),
      holder,
      intervalMs: HEARTBEAT_MS,
    });
    this.heartbeat.unref();
    const [{ aliases }] = await indexes.list(fence.index);
    const earlier = aliases.filter((alias) => alias.startsWith(indexes.names.of("lock", "")));
    await this.updateAliases([...earlier.map((alias) => ({ remove: { index: fence.index, alias } })), { add: fence }]);
  }

  async requireHeld(): Promise<void> {
    if (!(await this.held())) throw this.lost();
  }

  /** Applies all of the actions in one step, or none if the lock has passed to another. */
  async changeAliases(actions: estypes.IndicesUpdateAliasesAction[]): Promise<void> {
    await this.requireHeld();
    const fenced = [{ remove: { ...this.fence, must_exist: true } }, { add: this.fence }, ...actions];
    await this.updateAliases(fenced).catch((error) => {
      throw failedWith(error, "aliases_not_found_exception") ? this.lost() : error;
    });
  }

  async release(): Promise<void> {
    if (!this.heartbeat) return;
    await this.heartbeat.terminate();
    this.heartbeat = undefined;
    // The thread's last renewal may still be on its way, and win against the first attempt.
    for (let seen = await this.lease.read(); seen.holder === this.holder; seen = await this.lease.read()) {
      await this.lease.replace(seen, undefined);
    }
  }

  private async held(): Promise<boolean> {
    return (await this.lease.read()).holder === this.holder;
  }

  private lost(): RevectorError {
    return new RevectorError("locked", "This process no longer holds the lock, so it changed nothing. Run it again.");
  }

  private updateAliases(actions: estypes.IndicesUpdateAliasesAction[]): Promise<void> {
    const { cluster } = this.indexes;
    return cluster.patiently(async (client, options) => {
      const answer = await client.indices.updateAliases({ actions }, options);
      if (!answer.acknowledged) throw new ClusterError(`${cluster.description} did not confirm a change of aliases.`);
    });
  }
}
