import { expect, test } from "vitest";
import { indexRows } from "../../indexer/sources/formats/elasticsearch.js";
import { readCorpus } from "../../indexer/sources/read.js";
import { all, draft, failure, opened, publish, review } from "../stores/drafts.js";
import { call, fresh, onElasticsearch } from "./cluster.js";

/** `sources` are JSON texts, so that long numbers arrive as written. */
async function shopIndex(sources) {
  const settings = fresh();
  const index = `${settings.indexPrefix}-shop`;
  await call("PUT", index, { settings: { number_of_shards: 2 } });
  const lines = sources.map((source, position) => `{"index":{"_id":"d${position}"}}\n${source}\n`);
  await call("POST", `${index}/_bulk?refresh=true`, lines.join(""));
  return { settings, index };
}

const ids = async ({ rows }) => (await all(rows)).map(({ _id }) => _id).sort();

onElasticsearch("reading the user's own index", () => {
  test("gives every document once, as it was when the reading began", async () => {
    const { settings, index } = await shopIndex(Array.from({ length: 3_000 }, (_, n) => `{"n":${n}}`));
    const numbers = [];
    for await (const { n } of indexRows(settings, { index }).rows) {
      if (numbers.push(n) > 1) continue;
      await call("PUT", `${index}/_doc/d2999`, { n: -1 });
      await call("PUT", `${index}/_doc/late?refresh=true`, { n: -2 });
    }
    expect(numbers.sort((a, b) => a - b)).toEqual(Array.from({ length: 3_000 }, (_, n) => n));
  });

  test("maps dotted fields, and keeps long ids in rows and in queries", async () => {
    const row = (user, stars) =>
      `{"who":{"id":${user}},"product.sku":"007","stars":${stars},"text":"Order \\":1234567890123456789, 12345678901234567890n"}`;
    const { settings, index } = await shopIndex([row(1234567890123456789n, 5), row(1234567890123456788n, 2)]);
    const query = '{"term":{"who.id":1234567890123456789}}';
    expect(await all(indexRows(settings, { index, query }).rows)).toEqual([
      {
        _id: "d0",
        who: { id: 1234567890123456789n },
        "product.sku": "007",
        stars: 5,
        text: 'Order ":1234567890123456789, 12345678901234567890n',
      },
    ]);
    const columns = { user: "who.id", item: "product.sku" };
    const { report } = await readCorpus({ reviews: [indexRows(settings, { index })], columns });
    expect(report).toMatchObject({
      kept: 2,
      sources: [{ name: `index ${index}`, columns: { ...columns, id: "_id" } }],
    });
  });

  test("text that looks like a long number stays text", async () => {
    const { settings, index } = await shopIndex([
      '{"sku":"12345678901234567890n","code":"12n","id":1234567890123456789}',
    ]);
    expect(await all(indexRows(settings, { index }).rows)).toMatchObject([
      { sku: "12345678901234567890n", code: "12n" },
    ]);
  });

  test("takes a query in any usual form, and names what is wrong", async () => {
    const { settings, index } = await shopIndex(['{"state":"live"}', '{"state":"draft"}']);
    const term = { term: { state: "live" } };
    for (const query of [term, JSON.stringify({ query: term }), "state:live"]) {
      expect(await ids(indexRows(settings, { index, query }))).toEqual(["d0"]);
    }
    const failing = (source) => expect(ids(indexRows(settings, source))).rejects;
    await failing({ index, query: "{term" }).toMatchObject(failure("invalid", /not valid JSON/));
    await failing({ index, query: { trem: {} } }).toMatchObject(failure("invalid", /trem/));
    await failing({ index: `${index}s` }).toMatchObject(failure("not-found", /no index/));
  });

  test("a pattern leaves out Revector's own indexes", async () => {
    const { settings } = await shopIndex(["{}"]);
    await publish(await opened(settings), draft("g1", { reviews: [[0, review(0)]] }));
    expect(await ids(indexRows(settings, { index: `${settings.indexPrefix}*` }))).toEqual(["d0"]);
  });
});
