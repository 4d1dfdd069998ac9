import type { Manifest } from "../contract/manifest.js";
import { HISTORY_LENGTH } from "../contract/store.js";
import { type Document, indexing, sending } from "./bulk.js";
import { type Indexes, type IndexLayout, STORED_ONLY } from "./indexes.js";

/** A document for each generation, each of its metrics and each of its domains, flat for Kibana, and one for the lease. */
export const HISTORY_LAYOUT: IndexLayout = {
  settings: { number_of_shards: 1 },
  mappings: {
    properties: {
      kind: { type: "keyword" },
      generation: { type: "keyword" },
      createdAt: { type: "date" },
      manifest: STORED_ONLY,
      task: { type: "keyword" },
      metric: { type: "keyword" },
      value: { type: "double" },
      baseline: { type: "keyword" },
      baselineValue: { type: "double" },
      domain: { type: "keyword", ignore_above: 1024 },
      documents: { type: "long" },
      items: { type: "long" },
      coverage: { type: "double" },
      holder: STORED_ONLY,
    },
  },
};

function documentsOf(manifest: Manifest): Document[] {
  // A metric that names a model is of one that calls do not get by default, and would pass for the default's in Kibana.
  const served = manifest.quality.filter(({ model }) => !model);
  const metrics = served.map(({ task, metric, value, baseline, baselineValue }) => {
    return { kind: "figure", task, metric, value, baseline, baselineValue };
  });
  const domains = manifest.domains.map(({ name, documents, items }) => {
    return { kind: "domain", domain: name, documents, items, coverage: items / Math.max(1, manifest.counts.items) };
  });
  return [{ kind: "generation", manifest: JSON.stringify(manifest) }, ...metrics, ...domains].map((source, index) => [
    `${manifest.id}:${index}`,
    { generation: manifest.id, createdAt: manifest.createdAt, ...source },
  ]);
}

export async function recordHistory({ cluster, names }: Indexes, manifest: Manifest): Promise<void> {
  const operations = documentsOf(manifest).map(indexing);
  await cluster.patiently(sending(cluster, { index: names.of("generations"), refresh: true }, operations));
}

export async function readHistory(indexes: Indexes): Promise<Manifest[]> {
  const { cluster, names } = indexes;
  const search = cluster.searching<{ manifest: string }>({
    index: names.of("generations"),
    query: { term: { kind: "generation" } },
    sort: { generation: "desc" },
    size: HISTORY_LENGTH,
  });
  const hits = await indexes.ifPresent("generations", () => cluster.quickly(search));
  return (hits ?? []).map((hit) => JSON.parse(hit._source?.manifest as string));
}
