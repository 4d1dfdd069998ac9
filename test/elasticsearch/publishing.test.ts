import { expect, test } from "vitest";
import { FORMAT } from "../../plugin/stores/contract/manifest.js";
import { all, draft, failure, locked, opened, publish, review } from "../stores/drafts.js";
import { indexesOf } from "../support/stores.js";
import { call, fresh, onElasticsearch, proxy, withholding } from "./cluster.js";

const reviews = Array.from({ length: 9 }, (_, number) => [number, review(number)]);
const isReviewBulk = ({ path }) => /\.reviews\..*_bulk/.test(path);

async function behindProxy() {
  const front = await proxy();
  const settings = { ...fresh(), elasticsearch: front.url };
  return { front, prefix: settings.indexPrefix, store: await opened(settings) };
}

onElasticsearch("publishing to Elasticsearch", () => {
  test("documents that a busy node turns away, or whose answer is lost, are sent again", async () => {
    const { front, store } = await behindProxy();
    const busy = { status: 429, error: { type: "es_rejected_execution_exception" } };
    const troubles = [
      async (request, pass) => void (await pass(request)),
      (request, pass) => withholding(request, pass, busy),
      () => ({ status: 429, json: busy }),
    ];
    front.meddle = (request, pass) =>
      isReviewBulk(request) && troubles.length > 0 ? troubles.shift()(request, pass) : pass(request);
    await publish(store, draft("g1", { reviews }));
    expect(troubles).toEqual([]);
    expect(await all((await store.open("g1")).scanRecords("reviews"))).toEqual(reviews);
  });

  test("documents that are rejected or silently lost leave the old generation, and no trace", async () => {
    const { front, prefix, store } = await behindProxy();
    await publish(store, draft("g1"));
    const before = await indexesOf(prefix);

    const unmappable = [...reviews, [9, review(9, { rating: "many" })]];
    await expect(publish(store, draft("g2", { reviews: unmappable }))).rejects.toThrow(/document_parsing_exception/);
    front.meddle = (request, pass) =>
      isReviewBulk(request) ? withholding(request, pass, { status: 201 }) : pass(request);
    await expect(publish(store, draft("g3", { reviews }))).rejects.toMatchObject(failure("damaged", /5 of the 9/));

    expect(await store.pointer()).toEqual({ current: "g1" });
    expect(await indexesOf(prefix)).toEqual(before);
  });

  test("a failure just after the switch says what is served, and the history has it all the same", async () => {
    const { front, store } = await behindProxy();
    await publish(store, draft("g1"));
    front.meddle = (request, pass) =>
      /generations\/_bulk/.test(request.path) ? { status: 400, json: {} } : pass(request);
    await expect(publish(store, draft("g2"))).rejects.toThrow(/g2 is being served/);
    expect((await store.history()).map(({ id }) => id)).toEqual(["g2", "g1"]);
  });

  test("the aliases follow the pointer, and one node is green unless replicas are asked for", async () => {
    const settings = fresh();
    const prefix = settings.indexPrefix;
    const store = await opened(settings);
    const health = async () => (await call("GET", `_cluster/health/${prefix}.*`)).status;
    const behind = async () => Object.keys(await call("GET", `${prefix}.reviews,${prefix}.items/_alias`)).sort();
    await publish(store, draft("g1"));
    expect(await health()).toBe("green");

    await publish(await opened({ ...settings, shards: 3, replicas: 1 }), draft("g2", { reviews }));
    expect(await behind()).toEqual([`${prefix}.items.g2`, `${prefix}.reviews.g2`]);
    const [{ settings: made }] = Object.values(await call("GET", `${prefix}.reviews`));
    expect(made.index).toMatchObject({ number_of_shards: "3", number_of_replicas: "1" });
    expect(await all((await store.open("g2")).scanRecords("reviews"))).toEqual(reviews);

    await locked(store, (publisher) => publisher.activate({ current: "g1", previous: "g2" }));
    expect(await behind()).toEqual([`${prefix}.items.g1`, `${prefix}.reviews.g1`]);
  });

  test("attributes of any name and type add nothing to the mapping, and plain ones can be searched", async () => {
    const settings = fresh();
    const store = await opened(settings);
    const names = [
      "",
      " ",
      ".",
      "a",
      "a.",
      ".a",
      "a..b",
      "a.b",
      "_id",
      "__proto__",
      "nul\0",
      "\ud800",
      "é".repeat(20_000),
    ];
    const values = ["red", 1.5, true, ["x", 2, false], [], "", "é".repeat(20_000), "nul\0"];
    const many = Object.fromEntries(Array.from({ length: 2_000 }, (_, position) => [`name${position}`, position]));
    const items = [...values.map((value) => Object.fromEntries(names.map((name) => [name, value]))), many].map(
      (attributes, number) => [number, { id: `${number}`, attributes }],
    );
    await publish(store, draft("g1", { items }));
    expect(await all((await store.open("g1")).scanRecords("items"))).toEqual(items);
    const { hits } = await call("GET", `${settings.indexPrefix}.items/_search?q=attributes.a:red`);
    expect(hits.hits.map(({ _id }) => _id)).toEqual(["0"]);
  });

  test("a generation that has lost an index is refused by name, and can be rolled back from", async () => {
    const settings = fresh();
    const store = await opened(settings);
    for (const id of ["g1", "g2"]) await publish(store, draft(id));
    await call("DELETE", `${settings.indexPrefix}.items.g2`);
    await expect(store.open("g2")).rejects.toMatchObject(failure("damaged", /g2 .* items/));
    await locked(store, (publisher) => publisher.activate({ current: "g1", previous: "g2" }));
    expect(await store.pointer()).toEqual({ current: "g1", previous: "g2" });
  });

  test("a generation of a newer format is refused, and one deleted under a reader is gone", async () => {
    const settings = fresh();
    const store = await opened(settings);
    const space = { name: "s", metric: "cosine", dimensions: 1, keys: Int32Array.of(0), vectors: Float32Array.of(1) };
    await publish(store, draft("g1", { reviews, spaces: [space] }));
    const snapshot = await store.open("g1");

    const index = `${settings.indexPrefix}.tables.g1`;
    await call("PUT", `${index}/_mapping`, { _meta: { revector: { index, generation: "g1", format: FORMAT + 1 } } });
    await expect(store.open("g1")).rejects.toMatchObject(failure("damaged", /g1 was written by a newer Revector/));

    await call("DELETE", (await indexesOf(`${settings.indexPrefix}.*.g1`)).join());
    for (const read of [
      () => snapshot.rows("notes", ["name"]),
      () => snapshot.records("reviews", [0]),
      () => snapshot.nearest({ space: "s", vector: Float32Array.of(1), count: 1 }),
      () => snapshot.space("s"),
      () => all(snapshot.scanRows("notes")),
    ]) {
      await expect(read()).rejects.toMatchObject(failure("gone", /g1/));
    }
  });
});
