// What is done on the Elasticsearch node without Revector, in indexes under the run's own prefix.

import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Client, type estypes } from "@elastic/elasticsearch";
import pMap from "p-map";
import { seededRandom } from "#built/indexer/numeric/random.js";
import { secondsOf, timeCalls } from "../measure/timing.js";
import { FACET_VALUES, type PeerInput, type PeerResult, readItems, timeSearches } from "./peer.js";

/** In timings. The JVM compiles a new kind of query slowly. */
const WARM_UP = 10;

export class BareElasticsearch {
  private readonly client: Client;

  constructor(
    readonly url: string,
    readonly prefix: string,
  ) {
    this.client = new Client({ node: url, requestTimeout: 600_000, maxRetries: 0 });
  }

  /** A fuzzy `match` with a `terms` aggregation for each facet, on one shard merged into one segment. */
  async search({ folder, cases: { queries, facets }, seconds }: PeerInput): Promise<PeerResult> {
    const { client } = this;
    const index = `${this.prefix}-bare.search`;
    // A node without the analysis module has no stemmer.
    const analyzer = await client.indices.analyze({ analyzer: "english", text: "a" }).then(
      () => "english",
      () => "standard",
    );
    const text = { type: "text", analyzer } as const;
    const keywords = facets.map((name) => [name, { type: "keyword", eager_global_ordinals: true }]);
    await client.indices.create({
      index,
      settings: { number_of_shards: 1, number_of_replicas: 0 },
      mappings: { dynamic: false, properties: { title: text, description: text, ...Object.fromEntries(keywords) } },
    });
    await client.helpers.bulk({
      datasource: readItems(folder),
      onDocument: ({ id }) => ({ index: { _index: index, _id: id } }),
    });
    await client.indices.refresh({ index });
    await client.indices.forcemerge({ index, max_num_segments: 1 });
    await client.indices.refresh({ index });

    const aggs = Object.fromEntries(facets.map((field) => [field, { terms: { field, size: FACET_VALUES } }]));
    const match = { fields: ["title^2", "description"], fuzziness: "AUTO", prefix_length: 1 };
    const _source = ["title", "price", ...facets];
    const result = await timeSearches(
      this.url,
      queries,
      (query) => ({
        method: "POST",
        path: `/${index}/_search`,
        body: JSON.stringify({ query: { multi_match: { query, ...match } }, aggs, _source }),
      }),
      ({ hits }: estypes.SearchResponse) => hits.hits.map(({ _id }) => String(_id)),
      { seconds: 3 * seconds, warmUp: WARM_UP * seconds },
    );
    return { ...result, note: `its ${analyzer} analyser` };
  }

  /** The top ten of the generation's item vectors, which are the widest, without their documents. */
  async knn(seconds: number): Promise<{ p50: number; dims: number }> {
    const index = `${this.prefix}.vectors`;
    const [{ mappings }] = Object.values(await this.client.indices.getMapping({ index }));
    const [{ field, dims }] = Object.entries(mappings.properties ?? {})
      .map(([field, mapping]) => ({ field, dims: mapping.type === "dense_vector" ? Number(mapping.dims) : 0 }))
      .sort((a, b) => b.dims - a.dims);
    const random = seededRandom(1);
    const query = (): Promise<unknown> => {
      const query_vector = Array.from({ length: dims }, () => Math.round(2e4 * random() - 1e4) / 1e5);
      return this.client.search({ index, _source: false, knn: { field, query_vector, k: 10, num_candidates: 100 } });
    };
    return { ...(await timeCalls(query, { seconds })), dims };
  }

  /** Creates the recorded indexes under other names, sends the recorded bodies two at a time, and refreshes. */
  async bulk(recording: string): Promise<{ seconds: number; count: number }> {
    const { client } = this;
    const files = (await readdir(recording)).sort();
    const indexOf = (file: string): string => `${this.prefix}-bare.${file.split(".")[0]}`;
    const [layouts, bodies] = [".json", ".ndjson"].map((ending) => files.filter((file) => file.endsWith(ending)));
    if (layouts.length === 0 || bodies.length === 0) throw new Error("The reindex's requests were not recorded.");
    async function create(file: string): Promise<void> {
      const { settings, mappings } = JSON.parse(await readFile(join(recording, file), "utf8"));
      await client.indices.create({ index: indexOf(file), settings, mappings });
    }
    async function send(file: string): Promise<void> {
      const { errors } = await client.transport.request<estypes.BulkResponse>({
        method: "POST",
        path: `/${indexOf(file)}/_bulk`,
        querystring: { filter_path: "errors" },
        bulkBody: await readFile(join(recording, file), "utf8"),
      });
      if (errors) throw new Error("The node rejected documents.");
    }
    const index = layouts.map(indexOf);
    const seconds = await secondsOf(async () => {
      await pMap(layouts, create);
      await pMap(bodies, send, { concurrency: 2 });
      await client.indices.refresh({ index });
    });
    const { count } = await client.count({ index });
    // At once, so that their merges do not slow the timings that follow.
    await client.indices.delete({ index });
    return { seconds, count };
  }

  /** Removes Revector's indexes too. */
  async remove(): Promise<void> {
    const { indices } = this.client;
    const index = Object.keys(await indices.getSettings({ index: `${this.prefix}*`, expand_wildcards: "all" }));
    if (index.length > 0) await indices.delete({ index });
    await this.client.close();
  }
}
