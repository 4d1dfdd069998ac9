// Times the Elasticsearch store beside the bare calls that it is made of, on the generation of an embedded store:
//   node scripts/elasticsearch-speed.mjs DATA_DIR [URL]
import { randomUUID } from "node:crypto";
import { Client } from "@elastic/elasticsearch";
import { Engine } from "../dist/plugin/engine.js";
import { REVIEW_SPACE } from "../dist/plugin/reviews/tables.js";
import { PARTS } from "../dist/plugin/stores/elasticsearch/indexes.js";
import { planGeneration } from "../dist/plugin/stores/elasticsearch/stage.js";
import { withSnapshot, withStore } from "../dist/plugin/stores/open.js";

const ROUNDS = 3;
const QUERIES = 1_000;
const [dataDir, elasticsearch = "http://127.0.0.1:9200"] = process.argv.slice(2);
const indexPrefix = `speed-${randomUUID().slice(0, 8)}`;
const client = new Client({ node: elasticsearch });

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function all(sequence) {
  const values = [];
  for await (const value of sequence) values.push(value);
  return values;
}

async function readDraft(snapshot) {
  const tables = {};
  for (const table of snapshot.tableNames) tables[table] = await all(snapshot.scanRows(table));
  return {
    manifest: snapshot.manifest,
    records: { reviews: await all(snapshot.scanRecords("reviews")), items: await all(snapshot.scanRecords("items")) },
    tables,
    spaces: await Promise.all(snapshot.spaceNames.map((name) => snapshot.space(name))),
  };
}

async function clear() {
  const names = Object.keys(await client.indices.get({ index: `${indexPrefix}*` }));
  if (names.length > 0) await client.indices.delete({ index: names });
}

/** The same documents and mappings through the client's bulk helper, ready made, with no lock, check or alias. */
async function bareLoad(parts) {
  for (const [part, { settings, mappings }, documents] of parts) {
    const index = `${indexPrefix}-${part}`;
    await client.indices.create({ index, settings: { ...settings, refresh_interval: -1 }, mappings });
    const onDocument = ([_id, source]) => [{ index: { _index: index, _id } }, source];
    const { failed } = await client.helpers.bulk({ datasource: documents, onDocument });
    if (failed > 0) throw new Error(`The bare load lost ${failed} documents`);
    await client.indices.refresh({ index });
  }
}

function publish(draft) {
  return withStore({ elasticsearch, indexPrefix }, async (store) => {
    const publisher = await store.lock();
    await publisher.stage(draft);
    await publisher.activate({ current: draft.manifest.id });
    await publisher.release();
  });
}

function report(ours, bare, times) {
  const [a, b] = [median(times.map(([time]) => time)), median(times.map(([, time]) => time))];
  console.log(
    `${ours} ${a.toFixed(1)} ms, ${bare} ${b.toFixed(1)} ms: ${(a / b).toFixed(2)}x (medians of ${times.length})`,
  );
}

const draft = await withStore({ dataDir }, async (store) =>
  withSnapshot(store, (await store.pointer()).current, readDraft),
);
const plan = planGeneration(draft);
const parts = [];
for (const part of PARTS) parts.push([part, plan.parts[part][0], await all(plan.parts[part][1])]);
try {
  const loads = [];
  for (let round = 0; round < ROUNDS; round++) {
    await clear();
    const bare = await timed(() => bareLoad(parts));
    await clear();
    loads.push([await timed(() => publish(draft)), bare]);
  }
  report("Publish", "bare bulk load", loads);

  const engine = await Engine.open({ elasticsearch, indexPrefix });
  const place = draft.spaces.findIndex(({ name }) => name === REVIEW_SPACE);
  const { vectors, dimensions, keys } = draft.spaces[place];
  const queries = [];
  for (const [turn, [user]] of draft.tables.users.slice(0, QUERIES).entries()) {
    const start = (turn % keys.length) * dimensions;
    const query_vector = [...vectors.subarray(start, start + dimensions)];
    const knn = { field: plan.spaces[place].field, query_vector, k: 10, num_candidates: 100 };
    queries.push([
      await timed(() => engine.recommend({ user, limit: 10, explain: true })),
      await timed(() => client.search({ index: `${indexPrefix}.vectors`, knn })),
    ]);
  }
  await engine.close();
  report("Explained top-10, a new user each time", "one kNN query", queries);
} finally {
  await clear();
  await client.close();
}
