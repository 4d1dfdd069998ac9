import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Client } from "@elastic/elasticsearch";
import pMap from "p-map";
import { seededRandom } from "../../dist/indexer/numeric/random.js";
import { timeCalls } from "../timing.mjs";

const TASKS = {
  /** The top ten of the generation's item vectors, which are the widest, without their documents. */
  async knn(client, prefix, { seconds }) {
    const index = `${prefix}.vectors`;
    const [{ mappings }] = Object.values(await client.indices.getMapping({ index }));
    const [[field, { dims }]] = Object.entries(mappings.properties)
      .filter(([, { type }]) => type === "dense_vector")
      .sort(([, a], [, b]) => b.dims - a.dims);
    const random = seededRandom(1);
    const timing = await timeCalls(() => {
      const query_vector = Array.from({ length: dims }, () => Math.round(2e4 * random() - 1e4) / 1e5);
      return client.search({ index, _source: false, knn: { field, query_vector, k: 10, num_candidates: 100 } });
    }, seconds);
    return { ...timing, dims };
  },

  /** Creates the recorded indexes under other names, sends the recorded bodies two at a time, and refreshes. */
  async bulk(client, prefix, { recording }) {
    const files = (await readdir(recording)).sort();
    const indexOf = (file) => `${prefix}-bare.${file.split(".")[0]}`;
    const [layouts, bodies] = [".json", ".ndjson"].map((ending) => files.filter((file) => file.endsWith(ending)));
    if (layouts.length === 0 || bodies.length === 0) throw new Error("The reindex's requests were not recorded.");
    const startedAt = performance.now();
    await pMap(layouts, async (file) => {
      const { settings, mappings } = JSON.parse(await readFile(join(recording, file), "utf8"));
      await client.indices.create({ index: indexOf(file), settings, mappings });
    });
    const send = async (file) => {
      const { errors } = await client.transport.request({
        method: "POST",
        path: `/${indexOf(file)}/_bulk`,
        querystring: { filter_path: "errors" },
        bulkBody: await readFile(join(recording, file)),
      });
      if (errors) throw new Error("The node rejected documents.");
    };
    await pMap(bodies, send, { concurrency: 2 });
    const index = layouts.map(indexOf);
    await client.indices.refresh({ index });
    const seconds = (performance.now() - startedAt) / 1000;
    const { count } = await client.count({ index });
    // At once, so that their merges do not slow the timings that follow.
    await client.indices.delete({ index });
    return { seconds, count };
  },

  async remove(client, prefix) {
    const index = Object.keys(await client.indices.getSettings({ index: `${prefix}*`, expand_wildcards: "all" }));
    if (index.length > 0) await client.indices.delete({ index });
  },
};

/** What is done on the node without Revector. */
export default async function elasticsearch({ settings, task, ...input }) {
  const client = new Client({ node: settings.elasticsearch, requestTimeout: 600_000, maxRetries: 0 });
  try {
    return await TASKS[task](client, settings.indexPrefix, input);
  } finally {
    await client.close();
  }
}
