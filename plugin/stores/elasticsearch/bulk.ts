import type { estypes } from "@elastic/elasticsearch";
import pMap from "p-map";
import type { Sequence } from "../../common/async.js";
import type { Cluster, ClusterCall } from "./cluster.js";
import { refusal } from "./failure.js";

const BATCH_CHARACTERS = 2 ** 20;
const BATCHES_IN_FLIGHT = 2;

export type Document = readonly [id: string, source: object];

/** The lines of a bulk request that write or delete one document. */
export function bulkOperation(
  action: "index" | "create" | "delete",
  target: estypes.BulkOperationBase,
  source?: object,
): string {
  return `${JSON.stringify({ [action]: target })}\n${source ? `${JSON.stringify(source)}\n` : ""}`;
}

export function indexing([_id, source]: Document): string {
  return bulkOperation("index", { _id }, source);
}

/**
 * Sends operations, and fails if any does: Elasticsearch answers 200 all the same. A repeated call sends only those
 * that failed. An error of the type `harmless` is no failure. Resolves to the highest sequence number given out.
 */
export function sending(
  cluster: Cluster,
  request: { index: string; refresh?: boolean },
  operations: readonly string[],
  harmless?: string,
): ClusterCall<number> {
  let waiting = operations;
  let highest = -1;
  return async (client, options) => {
    const { items } = await client.transport.request<estypes.BulkResponse>(
      {
        method: "POST",
        path: `/${request.index}/_bulk`,
        querystring: {
          refresh: request.refresh,
          require_alias: true,
          filter_path: "items.*.status,items.*.error,items.*._seq_no",
        },
        bulkBody: waiting.join(""),
      },
      options,
    );
    const results = items.map((item) => Object.values(item)[0] as estypes.BulkResponseItem);
    const failed = (result: estypes.BulkResponseItem): boolean =>
      Boolean(result.error) && result.error?.type !== harmless;
    highest = results.reduce((most, result) => Math.max(most, result._seq_no ?? -1), highest);
    waiting = waiting.filter((_, position) => failed(results[position]));
    const failures = results.filter(failed).map(({ status, error }) => refusal(cluster.description, status, error));
    if (failures.length > 0) throw failures.find(({ transient }) => !transient) ?? failures[0];
    return highest;
  };
}

/** The operations of one bulk request after another. */
async function* batches<Entry>(
  entries: Sequence<Entry>,
  operationOf: (entry: Entry) => string,
): AsyncIterable<string[]> {
  let batch: string[] = [];
  let characters = 0;
  for await (const entry of entries) {
    const operation = operationOf(entry);
    batch.push(operation);
    characters += operation.length;
    if (characters < BATCH_CHARACTERS) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** For live writes: sends the batches in turn, and fails soon. Resolves to the highest sequence number given out. */
export async function sendInBatches<Entry>(
  cluster: Cluster,
  request: { index: string; refresh?: boolean },
  entries: Sequence<Entry>,
  operationOf: (entry: Entry) => string,
  harmless?: string,
): Promise<number> {
  let highest = -1;
  for await (const batch of batches(entries, operationOf)) {
    highest = Math.max(highest, await cluster.quickly(sending(cluster, request, batch, harmless)));
  }
  return highest;
}

/** Writes documents, reading them no faster than the cluster takes them. Resolves to how many there were. */
export async function load(
  cluster: Cluster,
  alias: string,
  documents: Sequence<Document>,
  signal?: AbortSignal,
): Promise<number> {
  let count = 0;
  const send = async (batch: string[]): Promise<void> => {
    await cluster.patiently(sending(cluster, { index: alias }, batch), signal);
    count += batch.length;
  };
  await pMap(batches(documents, indexing), send, { concurrency: BATCHES_IN_FLIGHT, signal });
  return count;
}
