import { readFileSync } from "node:fs";
import { Client } from "@elastic/elasticsearch";
import { beforeAll, expect, test } from "vitest";
import { generateShop } from "../../cli/demo/shop.js";
import { startServer } from "../server/client.js";
import { openShop } from "../support/shop.js";
import { atEnd, elasticsearchUrl, storesUnderTest } from "../support/stores.js";
import { onElasticsearch } from "./cluster.js";

const PAGE = new URL("../../docs/elasticsearch.md", import.meta.url);
/** By heading: the code that opens its section. */
const recipes = new Map(
  Array.from(readFileSync(PAGE, "utf8").matchAll(/^#+ (.+)\n\n```js\n([^`]+)```/gm), ([, title, code]) => [
    title,
    code,
  ]),
);
const AsyncFunction = (async () => {}).constructor;
const shop = generateShop({ seed: 1, reviews: 1500 });
const ids = ({ hits }) => hits.hits.map(({ _id }) => _id);

onElasticsearch("the recipes, as the page prints them", () => {
  const scope = {};
  const plain = () =>
    scope.client.search({ index: scope.products, query: { match: { title: "backpack tent kettle" } }, size: 30 });
  beforeAll(async () => {
    const { engine, settings } = await openShop({ items: shop.items, reviews: shop.reviews }, storesUnderTest[1]);
    const server = await startServer(engine);
    const sending = (method) => async (path, json) => (await server.call(method, path, { json })).body;
    const client = new Client({ node: elasticsearchUrl });
    atEnd(() => client.close());
    const products = `${settings.indexPrefix}-products`;
    const operations = [...shop.items].flatMap((item) => [{ index: { _id: item.id } }, item]);
    await client.bulk({ index: products, refresh: true, operations });
    Object.assign(scope, { client, products, post: sending("POST"), put: sending("PUT") });
  });

  const CHECKS = {
    "Personalise your own query": async (result) => {
      const before = await plain();
      const { items } = await scope.post("/v1/boosts", { user: "customer-1" });
      const boostOf = (id) => items.find((item) => item.id === id)?.boost ?? 0;
      expect(result.hits.total).toEqual(before.hits.total);
      expect(ids(result).some(boostOf)).toBe(true);
      for (const { _id, _score } of result.hits.hits)
        expect(_score).toBeCloseTo(before.hits.hits.find((hit) => hit._id === _id)._score + boostOf(_id), 4);
    },
    "Rerank your own hits": async ({ basis, items }) => {
      const { hits } = (await plain()).hits;
      const gains = items.map(({ id, score }) => score / hits.find(({ _id }) => _id === id)._score);
      expect([basis, items.length]).toEqual(["user", hits.length]);
      expect([Math.min(...gains), Math.max(...gains)]).toEqual([1, expect.closeTo(1.1)]);
    },
    "Search by meaning, with your filters and aggregations": ({ hits, aggregations }) => {
      expect(hits.hits[0]._source.title).toMatch(/tent/i);
      expect(aggregations.price).toMatchObject({ count: 10, max: expect.toSatisfy((max) => max <= 200) });
      expect(aggregations.brands.buckets.length).toBeGreaterThan(0);
      for (const { _id } of hits.hits) expect([...shop.items].find(({ id }) => id === _id).stock).toBeGreaterThan(0);
    },
    "Find items like a cart": (result) => {
      expect(ids(result)).toHaveLength(5);
      expect(ids(result)).not.toContain("product-1");
      expect(result.hits.hits[0]._source.attributes.category).toBe([...shop.items][0].category);
    },
    "Find the reviews that a customer would write": ({ hits }) => {
      expect(hits.hits.map(({ _source }) => _source.item)).toEqual(["product-1", "product-1", "product-1"]);
    },
    "Keep stock current": (result) => expect(ids(result)).toEqual(["product-1"]),
  };

  test("each has a check", () => expect([...recipes.keys()]).toEqual(Object.keys(CHECKS)));

  test.each(Object.keys(CHECKS))("%s", async (title) => {
    const run = new AsyncFunction(...Object.keys(scope), `${recipes.get(title)}return result;`);
    await CHECKS[title](await run(...Object.values(scope)));
  });
});
