import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { openElasticsearchStore } from "../../plugin/stores/elasticsearch/store.js";
import { draft, failure, opened, publish, readJournal } from "../stores/drafts.js";
import { listening } from "../support/http.js";
import { fresh, onElasticsearch, proxy } from "./cluster.js";

const shown = (error) => inspect(error, { depth: 20, showHidden: true });
const basic = (text) => `Basic ${Buffer.from(text).toString("base64")}`;

describe("connecting to Elasticsearch", () => {
  test.each([
    [
      "in the URL",
      (url) => ({ elasticsearch: url.replace("//", "//shopper:hunter2%2F%40@") }),
      basic("shopper:hunter2/@"),
    ],
    [
      "in one of several URLs",
      (url) => ({ elasticsearch: `${url}, ${url.replace("//", "//shopper:hunter2,x@")}` }),
      basic("shopper:hunter2,x"),
    ],
    [
      "as settings",
      (url) => ({ elasticsearch: url, elasticsearchUsername: "shopper", elasticsearchPassword: "hunter2%" }),
      basic("shopper:hunter2%"),
    ],
    ["as an API key", (url) => ({ elasticsearch: url, elasticsearchApiKey: "hunter2==\n" }), "ApiKey hunter2=="],
  ])("credentials given %s are sent, and never shown", async (_, settings, header) => {
    const sent = [];
    const url = await listening((request, response) => {
      sent.push(request.headers.authorization);
      response.writeHead(401, { "content-type": "application/json" });
      response.end('{"error":{"type":"security_exception","reason":"unable to authenticate user [shopper]"}}');
    });
    const store = await opened(settings(url));
    const error = await store.pointer().catch((thrown) => thrown);
    expect([...new Set(sent)]).toEqual([header]);
    expect(error).toMatchObject(failure("unavailable", /wants other credentials/));
    expect(store.description).toBe(`Elasticsearch at ${url}, prefix revector`);
    expect(shown(error)).not.toMatch(/hunter2|shopper|Basic |ApiKey /);
  });

  test.each([
    [{ elasticsearch: "127.0.0.1:9200" }, /URL must look like/],
    [{ elasticsearch: "shopper:hunter2@127.0.0.1" }, /URL must look like/],
    [{ elasticsearch: "http://shopper:hunter2/x@127.0.0.1" }, /percent-encoded/],
    [{ elasticsearch: "http://shopper:12#hunter2@127.0.0.1" }, /percent-encoded/],
    [{ elasticsearch: "http://127.0.0.1", elasticsearchPassword: "hunter2" }, /both/],
    [{ elasticsearch: "http://127.0.0.1", elasticsearchApiKey: "id:hunter2" }, /"encoded"/],
    [{ elasticsearch: "http://127.0.0.1", elasticsearchCa: "absent.pem" }, /absent.pem/],
    [{ elasticsearch: "http://127.0.0.1", indexPrefix: "shop*" }, /prefix "shop\*"/],
    [{ elasticsearch: "http://127.0.0.1", cloudId: "shop:x" }, /either/],
    [{ elasticsearch: "http://127.0.0.1:1,127.0.0.1:2" }, /URL must look like/],
    [{ elasticsearch: "http://a:hunter2@127.0.0.1:1,http://b:hunter2@127.0.0.1:2" }, /different users/],
    [{ cloudId: "hunter2" }, /Cloud ID/],
  ])("the settings %j are refused", async (settings, message) => {
    const error = await openElasticsearchStore(settings).catch((thrown) => thrown);
    expect(error).toMatchObject(failure("invalid", message));
    expect(shown(error)).not.toContain("hunter2");
  });

  test("a Cloud ID names its deployment", async () => {
    const store = await opened({ cloudId: `shop:${btoa("cloud.invalid:9243$abc$def")}` });
    expect(store.description).toBe("Elasticsearch at https://abc.cloud.invalid:9243, prefix revector");
  });

  test("a node that never answers, and a server that is no node, are unavailable", async () => {
    const silent = await opened({ elasticsearch: await listening(() => {}), elasticsearchTimeout: 100 });
    await expect(silent.pointer()).rejects.toMatchObject(failure("unavailable", /timed out/));
    const other = await opened({ elasticsearch: await listening((_, response) => response.end("Hello")) });
    await expect(other.pointer()).rejects.toMatchObject(failure("unavailable", /not an Elasticsearch node/));
  });
});

onElasticsearch("a cluster in trouble", () => {
  test("fails calls while it is out of reach or short of shards, and serves again by itself", async () => {
    const front = await proxy();
    const healthy = front.meddle;
    const store = await opened({ ...fresh(), elasticsearch: front.url });
    const space = {
      name: "s",
      metric: "euclidean",
      dimensions: 1,
      keys: Int32Array.of(7),
      vectors: Float32Array.of(1),
    };
    await publish(store, draft("g1", { spaces: [space] }));
    const snapshot = await store.open("g1");
    const reads = [
      () => readJournal(store.journal),
      () => snapshot.rows("notes", ["name"]),
      () => snapshot.nearest({ space: "s", vector: Float32Array.of(0), count: 1 }),
    ];
    const expected = await Promise.all(reads.map((read) => read()));

    front.meddle = () => undefined;
    for (const read of [...reads, () => store.pointer(), () => store.journal.write([{ key: "k", body: "1" }])]) {
      await expect(read()).rejects.toMatchObject(failure("unavailable", /cannot be reached/));
    }

    const error = { type: "no_shard_available_action_exception" };
    front.meddle = async (request, pass) => {
      const { status, json } = await pass(request);
      if (json._shards) json._shards = { ...json._shards, failed: 1, failures: [{ reason: error }] };
      if (json.docs) json.docs = json.docs.map(({ _index, _id }) => ({ _index, _id, error }));
      return { status, json };
    };
    for (const read of reads) await expect(read()).rejects.toMatchObject(failure("unavailable", /no_shard_available/));

    front.meddle = healthy;
    expect(await Promise.all(reads.map((read) => read()))).toEqual(expected);
  });
});

onElasticsearch("reads that are made together", () => {
  test("share one round trip, and each gets its own rows", async () => {
    const front = await proxy();
    const store = await opened({ ...fresh(), elasticsearch: front.url });
    const notes = ["a", "b", "c"].map((key, value) => [key, Uint8Array.of(value)]);
    await publish(store, draft("g1", { tables: { notes } }));
    const snapshot = await store.open("g1");
    const asked = [];
    front.meddle = (request, pass) => {
      if (request.path.endsWith("/_mget")) asked.push(JSON.parse(request.body).ids);
      return pass(request);
    };
    const rows = await Promise.all([["c", "a"], ["none", "b"], ["a"]].map((keys) => snapshot.rows("notes", keys)));
    expect(rows.map((own) => own.map((row) => row?.[0]))).toEqual([[2, 0], [undefined, 1], [0]]);
    expect(asked.map(({ length }) => length)).toEqual([4]);
  });
});
