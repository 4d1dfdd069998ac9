import type { estypes } from "@elastic/elasticsearch";
import pMap from "p-map";
import type { Sequence } from "../../common/async.js";
import type { Cluster, ClusterCall } from "./cluster.js";
import { refusal } from "./failure.js";

const BATCH_BYTES = 2 ** 20;
const BATCHES_IN_FLIGHT = 2;

/** A source that is text is JSON already. */
export type Document = readonly [id: string, source: object | string];

/** The lines of a bulk request that write one document. */
export function indexing([id, source]: Document): string {
  return `{"index":{"_id":${JSON.stringify(id)}}}\n${typeof source === "string" ? source : JSON.stringify(source)}\n`;
}

/** The body of a bulk request. It is kept as bytes: as strings, the collector would copy it again and again. */
export class Batch {
  private bytes = Buffer.alloc(0);
  /** Where each operation starts, and the last one ends. */
  private readonly edges = [0];

  constructor(operations: readonly string[] = []) {
    for (const lines of operations) this.add(lines);
  }

  get count(): number {
    return this.edges.length - 1;
  }

  get length(): number {
    return this.edges[this.count];
  }

  get body(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  add(lines: string): void {
    const most = this.length + 3 * lines.length;
    if (most > this.bytes.length) {
      const { body } = this;
      // Pages that are never written cost nothing.
      this.bytes = Buffer.allocUnsafe(most + (body.length > 0 ? BATCH_BYTES : 0));
      this.bytes.set(body);
    }
    this.edges.push(this.length + this.bytes.write(lines, this.length));
  }

  only(indexes: readonly number[]): Batch {
    return new Batch(indexes.map((index) => this.bytes.toString("utf8", this.edges[index], this.edges[index + 1])));
  }
}

/**
 * Sends operations, and fails if any does: Elasticsearch answers 200 all the same. A repeated call sends only those
 * that failed. Resolves to the highest sequence number given out.
 */
export function sending(
  cluster: Cluster,
  request: { index: string; refresh?: boolean },
  operations: Batch,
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
        bulkBody: waiting.body,
      },
      options,
    );
    const results = items.map((item) => (item.index ?? item.delete) as estypes.BulkResponseItem);
    const failed = (result: estypes.BulkResponseItem): boolean =>
      Boolean(result.error) && result.error?.type !== harmless;
    highest = results.reduce((most, result) => Math.max(most, result._seq_no ?? -1), highest);
    waiting = waiting.only([...results.keys()].filter((position) => failed(results[position])));
    const failures = results.filter(failed).map(({ status, error }) => refusal(cluster.description, status, error));
    if (failures.length > 0) throw failures.find(({ transient }) => !transient) ?? failures[0];
    return highest;
  };
}

/** Documents as the operations of one bulk request after another. */
export async function* batches(documents: Sequence<Document>): AsyncIterable<Batch> {
  let batch = new Batch();
  for await (const document of documents) {
    batch.add(indexing(document));
    if (batch.length < BATCH_BYTES) continue;
    yield batch;
    batch = new Batch();
  }
  if (batch.count > 0) yield batch;
}

/** Writes documents, reading them no faster than the cluster takes them. Resolves to how many there were. */
export async function load(
  cluster: Cluster,
  alias: string,
  documents: Sequence<Document>,
  signal?: AbortSignal,
): Promise<number> {
  let count = 0;
  const send = async (batch: Batch): Promise<void> => {
    await cluster.patiently(sending(cluster, { index: alias }, batch), signal);
    count += batch.count;
  };
  await pMap(batches(documents), send, { concurrency: BATCHES_IN_FLIGHT, signal });
  return count;
}
