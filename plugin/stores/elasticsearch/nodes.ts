// Keeps calls away from a node that is dead or frozen. A dead node refuses connections, but a frozen one is only silent,
// and Elasticsearch goes on sending reads to it for half a minute. So a call that is slow starts a health check, which
// picks an address that answers and the nodes that reads should prefer. The call is sent by that route too, and
// the first answer wins.

import { setTimeout as sleep } from "node:timers/promises";
import {
  type Connection,
  errors,
  type estypes,
  Transport,
  type TransportRequestOptions,
  type TransportRequestParams,
} from "@elastic/elasticsearch";

/** How long a call waits before each health check. Batch work is often slow on a healthy cluster. */
const SLOW_MS = { quick: 250, patient: 2_000 };
/** A node that takes longer than this over a trivial call is silent. */
const PROBE_MS = 500;
/** A probe's late answer still shows that its address is only busy. */
const LATE_PROBE_MS = 2_000;
/** Sending batch work twice would burden a busy cluster, so its address must have been silent for this long. */
const PATIENT_SILENCE_MS = 6_000;
/** While a node is avoided, how often to look whether it is back. */
const RECHECK_MS = 2_000;
/** So that a cluster which is slow everywhere is not sent one call again and again. */
const MOST_REROUTES = 2;

/** Calls that any copy of a shard can answer. */
const SHARD_READ = /\/_(search|mget|count|pit)$/;

/** `ClusterCall`s get this as their options' `context`. A patient call is safe to repeat. */
export const PATIENT = { patient: true };

/** Whether another address might answer. */
function isAway(error: unknown): boolean {
  return (
    error instanceof errors.ConnectionError || (error instanceof errors.ResponseError && (error.statusCode ?? 0) >= 500)
  );
}

/** Sends all calls to one address for as long as it answers. A node that has just woken may hold stale data. */
export class FailoverTransport extends Transport {
  /** The pattern of the indexes whose nodes are checked. */
  indexes = "";
  private address = 0;
  /** When each address last answered a probe. */
  private readonly heardAt: number[] = [];
  private silent: string[] = [];
  /** Set while some nodes are silent. */
  private preference?: string;
  /** Counts the changes of route that are worth sending a waiting call again. */
  private reroutes = 0;
  private checking?: Promise<void>;
  private checkedAt = Number.NEGATIVE_INFINITY;

  override getConnection({ context }: { context: unknown }): Connection | null {
    return this.connectionPool.connections[(context as { address: number }).address] ?? null;
  }

  override async request<Answer>(params: TransportRequestParams, options?: TransportRequestOptions): Promise<Answer> {
    const addresses = this.connectionPool.size;
    if (this.preference && performance.now() > this.checkedAt + RECHECK_MS) void this.check();
    for (let failures = 0; ; ) {
      const { address } = this;
      try {
        return await this.send<Answer>(params, options ?? {}, MOST_REROUTES);
      } catch (error) {
        if (!isAway(error)) throw error;
        if (address === this.address) this.address = (address + 1) % addresses;
        if (++failures >= addresses) throw error;
      }
    }
  }

  /** One attempt. A live write is never rerouted: its first copy might land later, over a newer write. */
  private send<Answer>(
    params: TransportRequestParams,
    options: TransportRequestOptions,
    reroutesLeft: number,
  ): Promise<Answer> {
    const { address, preference, reroutes } = this;
    const isPatient = options.context === PATIENT;
    const readsShards = SHARD_READ.test(params.path) && params.method !== "DELETE";
    // A point in time is tied to the copies that it was opened on.
    const choosesCopy = readsShards && !(params.body as estypes.SearchRequest | undefined)?.pit;
    const isRepeatable = isPatient || readsShards || params.method === "GET";
    const sentAt = performance.now();
    const hasBetterRoute = (): boolean => {
      if (choosesCopy && reroutes !== this.reroutes) return true;
      const silenceMs = performance.now() - Math.max(sentAt, this.heardAt[address] ?? 0);
      return address !== this.address && (!isPatient || silenceMs > PATIENT_SILENCE_MS);
    };
    const losers = new AbortController();
    const signal = options.signal ? AbortSignal.any([options.signal, losers.signal]) : losers.signal;
    const querystring = choosesCopy && preference ? { preference } : undefined;
    let timer: NodeJS.Timeout | undefined;
    let isRerouted = false;
    return new Promise<Answer>((resolve, reject) => {
      super.request<Answer>(params, { ...options, context: { address }, signal, querystring }).then(resolve, reject);
      const watch = async (): Promise<void> => {
        await this.check();
        if (!timer || isRerouted || !isRepeatable || reroutesLeft === 0 || !hasBetterRoute()) return;
        isRerouted = true;
        this.send<Answer>(params, { ...options, signal }, reroutesLeft - 1).then(resolve, reject);
      };
      timer = setInterval(watch, isPatient ? SLOW_MS.patient : SLOW_MS.quick);
    }).finally(() => {
      clearInterval(timer);
      timer = undefined;
      if (isRerouted) losers.abort();
    });
  }

  /** Slow calls share one health check. */
  private check(): Promise<void> {
    if (performance.now() < this.checkedAt + SLOW_MS.quick) return Promise.resolve();
    this.checking ??= this.findRoute().finally(() => {
      this.checking = undefined;
      this.checkedAt = performance.now();
    });
    return this.checking;
  }

  /** Uses only what a reader's role allows, and nothing that needs the master, which may be the frozen node. */
  private async findRoute(): Promise<void> {
    const [path, current] = [`/${this.indexes}/_search_shards`, this.address];
    const listings = this.connectionPool.connections.map(async (_, address) => {
      const listing = await this.probe<estypes.SearchShardsResponse>(address, path, { local: true });
      if (!listing) throw new Error("The address is silent.");
      return { address, copies: listing.shards?.flat() ?? [] };
    });
    const first = await Promise.any(listings).catch(() => undefined);
    if (!first) return;
    const [{ address }] = await Promise.all([
      listings[current].catch(() => first),
      this.findSilentNodes(first.address, first.copies),
    ]);
    if (this.address === current) this.address = address;
  }

  /** Asks each node to count one of its own shards. */
  private async findSilentNodes(address: number, copies: estypes.NodeShard[]): Promise<void> {
    const copyByNode = new Map(copies.filter(({ state }) => state === "STARTED").map((copy) => [copy.node, copy]));
    const asked = copyByNode.size > 1 ? [...copyByNode.values()] : [];
    const answers = await Promise.all(
      asked.map(({ node, index, shard }) =>
        this.probe(address, `/${index}/_count`, { preference: `_shards:${shard}|_only_nodes:${node}` }),
      ),
    );
    const nodes = asked.map(({ node }) => node as string);
    const silent = nodes.filter((_, position) => !answers[position]);
    const healthy = nodes.filter((node) => !silent.includes(node));
    // A cluster that is slow everywhere says nothing about any one node.
    if (healthy.length === 0 && silent.length > 0) return;
    if (silent.some((node) => !this.silent.includes(node))) this.reroutes++;
    this.silent = silent;
    this.preference = silent.length > 0 ? `_prefer_nodes:${healthy.join()}` : undefined;
  }

  /** Resolves to nothing if no answer comes in time. A refusal, such as for a missing privilege, is an answer. */
  private async probe<Answer>(
    address: number,
    path: string,
    querystring: Record<string, unknown>,
  ): Promise<Partial<Answer> | undefined> {
    const options = { context: { address }, requestTimeout: LATE_PROBE_MS };
    const answer = super
      .request<Answer>({ method: "GET", path, querystring }, options)
      .catch((error) => (error instanceof errors.ResponseError && !isAway(error) ? {} : undefined));
    void answer.then((heard) => {
      if (heard) this.heardAt[address] = performance.now();
    });
    return Promise.race([answer, sleep(PROBE_MS, undefined, { ref: false })]);
  }
}
