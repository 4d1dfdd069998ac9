// Elasticsearch creates an index even when no node will take it, as when every disk is past the high watermark. Writes to
// it then wait a minute each and fail without a reason, so the reason is asked for as soon as the index is made.

import type { estypes } from "@elastic/elasticsearch";
import pRetry from "p-retry";
import type { Cluster } from "./cluster.js";
import { ClusterError, ignoring, NO_INDEX } from "./failure.js";

/** Two minutes. */
const UNTIL_STARTED = { retries: 240, minTimeout: 500, factor: 1 };

/** What each node has against a shard. Only a role with the cluster privilege `monitor` is told. */
async function objections(cluster: Cluster, { index, shard }: estypes.NodeShard): Promise<string> {
  const explanation = await cluster
    .quickly((client, options) => client.cluster.allocationExplain({ index, shard, primary: true }, options))
    .catch(() => undefined);
  const reasons = explanation?.node_allocation_decisions?.flatMap(({ node_name, deciders = [] }) =>
    deciders.map(({ decider, explanation }) =>
      decider === "disk_threshold"
        ? `The disk of ${node_name} is too full: ${explanation}.`
        : `${node_name}: ${explanation}.`,
    ),
  );
  return reasons?.length
    ? reasons.slice(0, 3).join(" ")
    : "Most often every disk is past the high watermark. GET _cluster/allocation/explain tells an administrator.";
}

/** Whether every primary shard of an index has started. Fails if no node will take one. */
export async function isAllocated(cluster: Cluster, index: string): Promise<boolean> {
  // The node that is asked may not have heard of a new index yet.
  const { shards } =
    (await cluster
      .quickly((client, options) => client.searchShards({ index, local: true }, options))
      .catch(ignoring(NO_INDEX))) ?? {};
  if (!shards) return false;
  const primaries = shards.flat().filter(({ primary }) => primary);
  const refused = primaries.find(({ unassigned_info }) => unassigned_info?.allocation_status === "deciders_no");
  if (refused) {
    const message = `${cluster.description} has no node that will take ${index}. ${await objections(cluster, refused)}`;
    throw new ClusterError(message, "unassigned", false);
  }
  return primaries.length === shards.length && primaries.every(({ state }) => /^(STARTED|RELOCATING)$/.test(state));
}

export function untilAllocated(cluster: Cluster, index: string): Promise<void> {
  return pRetry(
    async () => {
      if (!(await isAllocated(cluster, index)))
        throw new ClusterError(`${cluster.description} has not started ${index}.`);
    },
    { ...UNTIL_STARTED, shouldRetry: ({ error }) => error instanceof ClusterError && error.transient },
  );
}
