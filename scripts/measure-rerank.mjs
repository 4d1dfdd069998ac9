// Measures what reranking costs in relevance and gains in taste, on Elasticsearch's own hits for judged queries.
// Usage: node scripts/measure-rerank.mjs FOLDER [ELASTICSEARCH_URL]
// The folder holds items.jsonl.gz, of {id, title}, and queries.jsonl.gz, of {text, gains: {id: gain}}.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Client } from "@elastic/elasticsearch";
import { Engine, reindex } from "../dist/index.js";
import { seededRandom } from "../dist/indexer/numeric/random.js";

const [QUERIES, HITS, BASKET] = [4_000, 20, 4];
const [folder, node = "http://127.0.0.1:9200"] = process.argv.slice(2);
const random = seededRandom(1);
const pick = (list) => list[Math.floor(random() * list.length)];
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function read(name) {
  const lines = `${gunzipSync(readFileSync(join(folder, `${name}.jsonl.gz`)))}`.trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

async function withHits(items, queries) {
  const [client, index] = [new Client({ node }), `measure-rerank-${process.pid}`];
  try {
    const operations = items.flatMap(({ id, title }) => [{ index: { _id: id } }, { title }]);
    await client.bulk({ index, refresh: true, operations, filter_path: "errors" });
    const searches = queries.flatMap(({ text }) => [{}, { query: { match: { title: text } }, size: HITS }]);
    const { responses } = await client.msearch({ index, searches });
    const hitsOf = ({ hits }) => hits.hits.map(({ _id, _score }) => ({ id: _id, score: _score }));
    return queries.map((query, at) => ({ ...query, hits: hitsOf(responses[at]) })).filter(({ hits }) => hits.length);
  } finally {
    await client.indices.delete({ index });
    await client.close();
  }
}

function ndcg(hits, gains) {
  const dcg = (list) => list.slice(0, 10).reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0);
  return dcg(hits.map(({ id }) => gains[id] ?? 0)) / (dcg(Object.values(gains).sort((a, b) => b - a)) || 1);
}

const [all, judged] = [read("items"), read("queries")];
const queries = await withHits(
  all,
  Array.from({ length: QUERIES }, () => judged.splice(Math.floor(random() * judged.length), 1)[0]),
);
const found = new Set(queries.flatMap(({ hits }) => hits.map(({ id }) => id)));
const items = all.filter(({ id }) => found.has(id));

// The planted taste: each customer buys one brand, which is a title's first word.
const brandOf = new Map(items.map(({ id, title }) => [id, title.split(" ")[0]]));
const brands = new Map([...brandOf.values()].map((brand) => [brand, []]));
for (const [id, brand] of brandOf) brands.get(brand).push(id);
const basketLike = (id) => Array.from({ length: BASKET }, () => pick(brands.get(brandOf.get(id))));
const events = items.flatMap(({ id }, user) => basketLike(id).map((item) => ({ user: `u${user}`, item })));
// Each query is asked by a fan of a random hit's brand, so taste says nothing of relevance.
for (const query of queries) {
  const { id } = pick(query.hits);
  Object.assign(query, { brand: brandOf.get(id), history: basketLike(id) });
}

const dataDir = mkdtempSync(join(tmpdir(), "measure-rerank-"));
try {
  await reindex({ dataDir, items, events });
  const engine = await Engine.open({ dataDir });
  const reranked = async (call) => (await engine.rerank({ ...call, explain: false })).items;
  const orders = {
    "Elasticsearch's": ({ hits }) => hits,
    default: ({ hits, history }) => reranked({ items: hits, history }),
    "default, no scores": ({ hits, history }) => reranked({ items: hits.map(({ id }) => ({ id })), history }),
    "weight 0.5": ({ hits, history }) => reranked({ items: hits, history, weight: 0.5 }),
  };
  let baseline;
  for (const [name, order] of Object.entries(orders)) {
    const lists = await Promise.all(queries.map(order));
    const scores = lists.map((list, at) => ndcg(list, queries[at].gains));
    baseline ??= scores;
    const changes = scores.map((score, at) => (100 * (score - baseline[at])) / mean(baseline));
    const error = Math.sqrt((mean(changes.map((change) => change ** 2)) - mean(changes) ** 2) / changes.length);
    const reciprocal = lists.map(
      (list, at) => 1 / (1 + list.findIndex(({ id }) => brandOf.get(id) === queries[at].brand)),
    );
    const relevance = `NDCG@10 ${mean(scores).toFixed(4)} (${mean(changes).toFixed(1)}% ± ${error.toFixed(1)})`;
    console.log(`${name.padEnd(20)} ${relevance}, MRR of the user's brand ${mean(reciprocal).toFixed(3)}`);
  }
  await engine.close();
} finally {
  rmSync(dataDir, { recursive: true });
}
