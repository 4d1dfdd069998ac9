import { Client, type ClientOptions, type estypes, type TransportRequestOptions } from "@elastic/elasticsearch";
import pRetry from "p-retry";
import { RevectorError } from "../../common/errors.js";
import { DEFAULT_INDEX_PREFIX, type ElasticsearchSettings } from "../contract/settings.js";
import { addressesOf, authorityOf, credentialsOf } from "./connection.js";
import { ClusterError, refusal, translate } from "./failure.js";
import { FailoverTransport, PATIENT } from "./nodes.js";

const READ_TIMEOUT_MS = 5_000;
/** For bulk loads, merges and changes of the cluster's state. */
const WORK_TIMEOUT_MS = 120_000;
/** About 8 seconds in all. */
const RETRIES = { retries: 6, minTimeout: 125 };

export type ClusterCall<Answer> = (client: Client, options: TransportRequestOptions) => Promise<Answer>;

/** A connection whose failures are all `RevectorError`s. Making one sends nothing. */
export class Cluster {
  /** Without credentials. */
  readonly description: string;
  private readonly client: Client;
  private readonly readOptions: TransportRequestOptions;

  constructor(settings: ElasticsearchSettings, options?: ClientOptions) {
    const { elasticsearch, cloudId, elasticsearchTimeout: timeout = READ_TIMEOUT_MS } = settings;
    if (Boolean(elasticsearch) === Boolean(cloudId)) {
      throw new RevectorError("invalid", "Give either an Elasticsearch URL or a Cloud ID.");
    }
    const ca = authorityOf(settings);
    const clientOptions: ClientOptions = {
      ...(cloudId ? { cloud: { id: cloudId } } : { nodes: [...new Set(addressesOf(settings).map(({ url }) => url))] }),
      Transport: FailoverTransport,
      auth: credentialsOf(settings),
      tls: ca && { ca },
      agent: { connectTimeout: timeout } as ClientOptions["agent"],
      requestTimeout: Math.max(timeout, WORK_TIMEOUT_MS),
      maxRetries: 0,
      ...options,
    };
    try {
      this.client = new Client(clientOptions);
    } catch {
      throw new RevectorError("invalid", "The Cloud ID is not valid. Copy it whole from the deployment's page.");
    }
    (this.client.transport as FailoverTransport).indexes = `${settings.indexPrefix ?? DEFAULT_INDEX_PREFIX}.*`;
    const urls = this.client.connectionPool.connections.map(({ url }) => url.href.replace(/\/$/, ""));
    this.description = `Elasticsearch at ${urls.join()}`;
    // The one immediate retry is for a kept-alive connection that the other end has just closed.
    this.readOptions = { requestTimeout: timeout, maxRetries: 1, retryBackoff: () => 0 };
  }

  /** For calls that somebody waits for: they fail soon. */
  async quickly<Answer>(call: ClusterCall<Answer>, options = this.readOptions): Promise<Answer> {
    try {
      return await call(this.client, options);
    } catch (error) {
      throw translate(this.description, error);
    }
  }

  /** For batch work, which outlasts a busy or restarting node. The call must be safe to repeat. */
  patiently<Answer>(call: ClusterCall<Answer>, signal?: AbortSignal): Promise<Answer> {
    return pRetry(() => this.quickly(call, { signal, context: PATIENT }), {
      ...RETRIES,
      signal,
      shouldRetry: ({ error }) => error instanceof ClusterError && error.transient,
    });
  }

  /** A search that fails unless every shard answers in full. */
  searching<Source>(request: estypes.SearchRequest): ClusterCall<estypes.SearchHit<Source>[]> {
    return async (client, options) => {
      const answer = await client.search<Source>(
        {
          allow_partial_search_results: false,
          track_total_hits: false,
          filter_path:
            "timed_out,_shards,hits.hits._id,hits.hits._source,hits.hits.fields,hits.hits.sort,hits.hits._seq_no,hits.hits._primary_term",
          ...request,
        },
        options,
      );
      this.requireAllShards(answer._shards);
      if (answer.timed_out) throw new ClusterError(`${this.description} ran out of time for a search.`, "timed_out");
      return answer.hits?.hits ?? [];
    };
  }

  /** Documents by id, as they are now, in the order asked. */
  getting<Source>(index: string, ids: string[]): ClusterCall<(Source | undefined)[]> {
    return async (client, options) => {
      const { docs } = await client.mget<Source>({ index, ids }, options);
      return docs.map((doc) => this.sourceOf(doc));
    };
  }

  sourceOf<Source>(doc: estypes.MgetResponseItem<Source>): Source | undefined {
    if ("error" in doc) throw refusal(this.description, doc.error.type.startsWith("index_") ? 404 : 503, doc.error);
    return doc._source;
  }

  requireAllShards({ failed, failures }: estypes.ShardStatistics): void {
    if (failed > 0) throw refusal(this.description, 503, failures?.[0].reason);
  }

  /** Every hit of each search in turn, page by page, as the index was when the first began. */
  async *scan<Source>(index: string, ...requests: estypes.SearchRequest[]): AsyncIterable<estypes.SearchHit<Source>[]> {
    const pit = { id: "", keep_alive: "10m" };
    const opened = await this.patiently((client, options) =>
      client.openPointInTime({ index, keep_alive: pit.keep_alive }, options),
    );
    pit.id = opened.id;
    try {
      for (const request of requests) {
        let after: estypes.SortResults | undefined;
        do {
          const page = { size: 1_000, sort: "_shard_doc", ...request, pit, search_after: after };
          const hits = await this.patiently(this.searching<Source>(page));
          yield hits;
          after = hits.at(page.size - 1)?.sort;
        } while (after);
      }
    } finally {
      // One that cannot be closed expires by itself.
      await this.quickly((client, options) => client.closePointInTime({ id: pit.id }, options)).catch(() => {});
    }
  }

  close(): Promise<void> {
    return this.client.close();
  }
}
