// Elasticsearch creates an index even when no node will take it, as when every disk is past the high watermark. Writes to
// it then wait a minute each and fail without a reason, so the reason is asked for as soon as the index is made.

import pRetry from "p-retry";
import type { Cluster } from "./cluster.js";
import { ClusterError, ignoring, NO_INDEX } from "./failure.js";

/** Two minutes. */
const UNTIL_STARTED = { retries: 240, minTimeout: 500, factor: 1 };
/** Longer than a frozen node can keep the master from assigning a shard. */
const UNASSIGNED_MS = 45_000;
const LIKELY_CAUSE =
  "Most often every disk is past the high watermark. GET _cluster/allocation/explain tells an administrator.";

/** Why no node takes a shard, if that is so. Only a role with the cluster privilege `monitor` is told. */
async function objections(cluster: Cluster, index: string, shard: number): Promise<string | undefined> {
  const answer = await cluster
    .quickly((client, options) => client.cluster.allocationExplain({ index, shard, primary: true }, options))
    .catch(() => undefined);
  if (answer?.can_allocate !== "no") return undefined;
  const reasons = answer.node_allocation_decisions?.flatMap(({ node_name, deciders = [] }) =>
    deciders.map(({ decider, explanation }) =>
      decider === "disk_threshold"
        ? `The disk of ${node_name} is too full: ${explanation}.`
        : `${node_name}: ${explanation}.`,
    ),
  );
  return reasons?.slice(0, 3).join(" ");
}

/** Whether every shard of an index has started. Fails if no node will take one, or none has when it `isOverdue`. */
export async function isAllocated(cluster: Cluster, index: string, isOverdue = false): Promise<boolean> {
  // The node that is asked may not have heard of a new index yet.
  const { shards } =
    (await cluster
      .quickly((client, options) => client.searchShards({ index, local: true }, options))
      .catch(ignoring(NO_INDEX))) ?? {};
  if (!shards) return false;
  // Copies without a node are not listed.
  const unassigned = shards.length === 0 ? 0 : shards.findIndex((copies) => copies.length === 0);
  if (unassigned < 0) return shards.every((copies) => copies.some(({ state }) => state !== "INITIALIZING"));
  const reason = (await objections(cluster, index, unassigned)) ?? (isOverdue && LIKELY_CAUSE);
  if (!reason) return false;
  throw new ClusterError(`${cluster.description} has no node that will take ${index}. ${reason}`, "unassigned", false);
}

export function untilAllocated(cluster: Cluster, index: string): Promise<void> {
  const overdueAt = performance.now() + UNASSIGNED_MS;
  return pRetry(
    async () => {
      if (await isAllocated(cluster, index, performance.now() > overdueAt)) return;
      throw new ClusterError(`${cluster.description} has not started ${index}.`);
    },
    { ...UNTIL_STARTED, shouldRetry: ({ error }) => error instanceof ClusterError && error.transient },
  );
}
