import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { beforeAll, describe, expect, test } from "vitest";
import { importIntoKibana } from "../../indexer/kibana/import.js";
import { savedObjects } from "../../indexer/kibana/objects.js";
import { draft, failure, opened, publish, review } from "../stores/drafts.js";
import { revector } from "../support/cli.js";
import { listening } from "../support/http.js";
import { scratchDirectory } from "../support/stores.js";
import { call, fresh, onElasticsearch } from "./cluster.js";

const parsed = (prefix) =>
  savedObjects(prefix)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("importing into Kibana", () => {
  async function kibana(status, answer) {
    const requests = [];
    const url = await listening(async (request, response) => {
      const form = await new Response(await buffer(request), { headers: request.headers }).formData();
      requests.push({ path: request.url, headers: request.headers, file: form.get("file") });
      response.writeHead(status).end(JSON.stringify(answer));
    });
    return { url, requests };
  }

  test("every reference leads to an object in the file, and two prefixes share no id", () => {
    const objects = parsed("shop");
    const known = objects.map(({ type, id }) => `${type} ${id}`);
    for (const { type, id } of objects.flatMap(({ references }) => references))
      expect(known).toContain(`${type} ${id}`);
    const { attributes, references } = objects.find(({ type }) => type === "dashboard");
    const panels = JSON.parse(attributes.panelsJSON).map((panel) => [
      `${panel.panelIndex}:${panel.panelRefName}`,
      panel.type,
    ]);
    expect(panels).toEqual(references.map(({ name, type }) => [name, type]));
    expect(new Set([...objects, ...parsed("shop-eu")].map(({ id }) => id)).size).toBe(2 * objects.length);
  });

  test("the request is the one that the saved-objects API documents", async () => {
    const { url, requests } = await kibana(200, { success: true, successCount: 11 });
    const settings = { kibana: `${url}/base/`, space: "sales", indexPrefix: "shop", elasticsearchApiKey: "a2V5" };
    expect(await importIntoKibana(settings)).toEqual({
      imported: 11,
      dashboard: `${url}/base/s/sales/app/dashboards#/view/shop.dashboard`,
    });
    expect(requests).toMatchObject([
      {
        path: "/base/s/sales/api/saved_objects/_import?overwrite=true",
        headers: { "kbn-xsrf": "true", authorization: "ApiKey a2V5" },
        file: { name: "revector.ndjson" },
      },
    ]);
    expect(await requests[0].file.text()).toBe(savedObjects("shop"));
  });

  test("the command imports, writes a file, or prints", async () => {
    const { url, requests } = await kibana(200, { success: true, successCount: 11 });
    const env = { REVECTOR_ELASTICSEARCH_USERNAME: "ann", REVECTOR_ELASTICSEARCH_PASSWORD: "hunter2" };
    expect((await revector(["kibana", "--kibana", url], env)).stdout).toContain(`${url}/app/dashboards`);
    expect(requests[0].headers.authorization).toBe(`Basic ${btoa("ann:hunter2")}`);
    const file = join(scratchDirectory(), "objects.ndjson");
    await revector(["kibana", "--index-prefix", "shop", "--out", file]);
    expect(readFileSync(file, "utf8")).toBe(savedObjects("shop"));
    expect((await revector(["kibana"])).stdout).toBe(savedObjects());
  });

  test.each([
    [200, { success: false, successCount: 1, errors: [{ id: "x", error: { type: "conflict" } }] }, /x \(conflict\)/],
    [403, { message: "hunter2" }, /403.*may manage saved objects/],
    [200, "a login page", /Check that this is Kibana's address/],
  ])("an answer of %i with %j is a failure", async (status, answer, message) => {
    const { url } = await kibana(status, answer);
    const error = await importIntoKibana({ kibana: url.replace("//", "//ann:hunter2@") }).catch((thrown) => thrown);
    expect(error).toMatchObject(failure("refused", message));
    expect(error.message).not.toContain("hunter2");
  });
});

onElasticsearch("what the dashboard asks of the cluster", () => {
  let objects = [];
  const titled = (title) => objects.find(({ attributes }) => attributes.title.endsWith(title));
  const aliasOf = ({ references }) => objects.find(({ id }) => id === references[0].id).attributes.title;
  const kql = ({ query }) => query || "*";
  const queryOf = ({ type, attributes }) =>
    kql((type === "lens" ? attributes.state : JSON.parse(attributes.kibanaSavedObjectMeta.searchSourceJSON)).query);
  const columnsOf = ({ attributes }) => {
    const [{ columns, columnOrder }] = Object.values(attributes.state.datasourceStates.formBased.layers);
    return columnOrder.map((id) => columns[id]);
  };
  // These queries differ from Lucene's syntax only in how a comparison is spelled.
  const search = (object, body) =>
    call("POST", `${aliasOf(object)}/_search`, {
      query: { query_string: { query: queryOf(object).replace(" >= ", ":>=") } },
      ...body,
    });

  /** Runs a chart's columns as nested aggregations, and returns its table. */
  async function tableOf(chart) {
    const columns = columnsOf(chart);
    const aggregations = ([column, ...rest]) => {
      if (!column) return {};
      const { label, operationType, sourceField: field, params } = column;
      if (operationType === "count") return aggregations(rest);
      if (operationType === "date_histogram") {
        const date_histogram = { field, calendar_interval: params.interval, min_doc_count: 1 };
        return { [label]: { date_histogram, aggs: aggregations(rest) } };
      }
      if (operationType !== "terms") return { [label]: { [operationType]: { field } }, ...aggregations(rest) };
      const terms = { field, size: params.size, order: { _key: params.orderDirection } };
      return { [label]: { terms, aggs: aggregations(rest) } };
    };
    const rows = (bucket, [column, ...rest]) =>
      column.isBucketed
        ? bucket[column.label].buckets.flatMap((inner) => rows(inner, rest).map((row) => [inner.key, ...row]))
        : [[column, ...rest].map(({ label }) => bucket[label]?.value ?? bucket.doc_count)];
    return rows((await search(chart, { size: 0, aggs: aggregations(columns) })).aggregations, columns);
  }

  beforeAll(async () => {
    const settings = fresh();
    objects = parsed(settings.indexPrefix);
    const store = await opened(settings);
    const reviews = [
      [5, 4.8],
      [5, 1.5],
      [1, 3],
      [4.5, undefined],
    ].map(([rating, sentiment], number) => [
      number,
      review(number, { author: "author-hash", rating, sentiment, time: Date.UTC(2024, 0, number + 1) }),
    ]);
    const items = [0, 1].map((number) => [number, { id: `${number}`, attributes: { brand: "Acme" } }]);
    for (const [id, value, covered] of [
      ["g1", 0.75, 2],
      ["g2", 0.5, 1],
    ]) {
      const generation = draft(id, { reviews, items });
      Object.assign(generation.manifest, {
        scale: { min: 1, max: 5 },
        domains: [{ name: "review", documents: 4, items: covered }],
        quality: [
          { task: "ratings", metric: "MSE", value, baseline: "biases", baselineValue: 1, cases: 1, standardError: 0 },
          {
            task: "ratings",
            model: "transrev",
            metric: "MSE",
            value: 9,
            baseline: "biases",
            baselineValue: 1,
            cases: 1,
            standardError: 0,
          },
        ],
      });
      generation.manifest.eventsReadAt = 10;
      generation.activity = [{ day: 19_723, type: "purchase", count: 7 }];
      await publish(store, generation);
    }
    const event = { item: "0", user: "ann@example.com", session: "visit", time: Date.UTC(2024, 0, 1, 9), at: 20 };
    await store.events.append([
      { ...event, key: "in the reindex", type: "purchase", at: 5 },
      { ...event, key: "a", type: "purchase" },
      { ...event, key: "b", type: "view", time: Date.UTC(2024, 0, 2) },
      { ...event, key: "c", type: "cart", user: "bob", session: "other" },
    ]);
    const { readable } = await store.open("g2");
    await readable.countLiveEvents();
    await store.events.forget("bob");
    await readable.countLiveEvents();
  });

  test("every field that an object names is mapped, and no data view holds a user", async () => {
    for (const object of objects.filter(({ type }) => type === "lens" || type === "search")) {
      const { fields } = await call("GET", `${aliasOf(object)}/_field_caps?fields=*`);
      const { columns, sort } = object.attributes;
      const named =
        object.type === "lens"
          ? columnsOf(object).flatMap((column) => (column.operationType === "count" ? [] : column.sourceField))
          : [...columns, ...sort.map(([field]) => field)];
      expect(Object.keys(fields)).toEqual(expect.arrayContaining([...named, ...(queryOf(object).match(/^\w+/) ?? [])]));
    }
    for (const { attributes } of objects.filter(({ type }) => type === "index-pattern")) {
      const { hits } = await call("POST", `${attributes.title}/_search`, { fields: ["*"], size: 100 });
      expect(hits.hits.length).toBeGreaterThan(0);
      expect(JSON.stringify(hits)).not.toMatch(/ann@|visit|author/);
    }
  });

  test.each([
    [{ gte: "2024-01-03" }, 2],
    [{ lt: "2024-01-02T12:00:00+01:00" }, 2],
    [{ gte: Date.UTC(2024, 0, 4) }, 1],
    [{ lte: "now-1d" }, 4],
  ])("the date filter %j finds %i reviews", async (time, count) => {
    const found = await call("POST", `${aliasOf(titled("] Reviews"))}/_count`, { query: { range: { time } } });
    expect(found.count).toBe(count);
  });

  test("each panel shows what was published", async () => {
    expect(await tableOf(titled("Events by day"))).toEqual([
      [Date.UTC(2024, 0, 1), "purchase", 8],
      [Date.UTC(2024, 0, 2), "view", 1],
    ]);
    expect(await tableOf(titled("Events by type"))).toEqual([
      ["purchase", "live", 1],
      ["purchase", "reindex", 7],
      ["view", "live", 1],
    ]);
    expect(await tableOf(titled("Rating distribution"))).toEqual([
      [1, 1],
      [4.5, 1],
      [5, 2],
    ]);
    expect(await tableOf(titled("Coverage by domain"))).toEqual([["review", 4, 1, 0.5]]);
    expect(await tableOf(titled("Quality by generation"))).toEqual([
      ["g2", "ratings", "MSE", "biases", 0.5, 1],
      ["g1", "ratings", "MSE", "biases", 0.75, 1],
    ]);
    const listing = titled("text and rating disagree");
    const sort = listing.attributes.sort.map(([field, order]) => ({ [field]: order }));
    const { hits } = await search(listing, { sort, fields: [{ field: "time", format: "strict_date" }] });
    expect(hits.hits.map(({ _source, fields }) => [_source.id, ...fields.time])).toEqual([
      ["review-1", "2024-01-02"],
      ["review-2", "2024-01-03"],
    ]);
  });
});
