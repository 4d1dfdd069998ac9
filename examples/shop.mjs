// A shop's own Express app, whose product page, cart and search box use Revector beside the shop's own index.
// Run: npm run elasticsearch && node examples/shop.mjs
import { once } from "node:events";
import { Client } from "@elastic/elasticsearch";
import express from "express";
import { createRouter, Engine, generateShop, reindex } from "revector";

const { ELASTICSEARCH_URL = "http://127.0.0.1:9200", SHOP = "example-shop", PORT = 3001 } = process.env;
const client = new Client({ node: ELASTICSEARCH_URL });
const index = `${SHOP}-products`;
const store = { elasticsearch: ELASTICSEARCH_URL, indexPrefix: `${SHOP}-revector` };

// What a real shop has already: a product index, reviews and orders. These are synthetic.
const { items, reviews, events } = generateShop({ seed: 1, reviews: 1500 });
await client.bulk({
  index,
  refresh: true,
  operations: [...items].flatMap((item) => [{ index: { _id: item.id } }, item]),
});

// What it would run each night.
await reindex({ ...store, reviews, items, events });

const engine = await Engine.open(store);
const app = express();

const IN_STOCK = { stock: { gt: 0 } };
/** This week's campaign. */
const PROMOTED = { pin: [{ id: "product-7", position: 2 }], boost: [{ filter: { price: { lt: 30 } }, weight: 2 }] };
const PAGE = 10;

// A real shop takes these from its session, never from the URL.
const visitorOf = ({ query }) => ({ user: query.customer, session: query.visit });
const tiles = (list) => list.map(({ id, title, reason }) => ({ id, title, quote: reason?.quote?.text }));
const hitTiles = ({ hits }) => hits.hits.map(({ _id, _source }) => ({ id: _id, title: _source.title }));

/** The shop's own kNN query, for items in stock that are near a vector of Revector's. */
async function nearest(subject, filter) {
  const { index, field, vector } = await engine.vectors(subject);
  const inStock = { range: { "attributes.stock": { gt: 0 } } };
  return hitTiles(
    await client.search({ index, knn: { field, query_vector: vector, k: 4, filter: [inStock, filter] } }),
  );
}

app.get("/", async (request, response) => {
  const rules = { filter: IN_STOCK, ...PROMOTED, limit: 6 };
  const [forYou, trending] = await Promise.all([
    engine.recommend({ ...visitorOf(request), ...rules }),
    engine.trending(rules),
  ]);
  response.json({ basis: forYou.basis, forYou: tiles(forYou.items), trending: tiles(trending.items) });
});

app.get("/products/:item", async (request, response) => {
  const { item } = request.params;
  const { title, attributes } = await engine.item({ item });
  await engine.addEvents({ events: [{ ...visitorOf(request), item, type: "view" }] });
  const [together, { praised }, cheaper] = await Promise.all([
    engine.together({ item, filter: IN_STOCK, limit: 4 }),
    engine.highlights({ item }),
    nearest({ item }, { range: { "attributes.price": { lt: attributes.price } } }),
  ]);
  response.json({ title, praised: praised.map(({ phrase }) => phrase), together: tiles(together.items), cheaper });
});

app.get("/cart", async (request, response) => {
  const cart = [request.query.item ?? []].flat();
  const [completing, small] = await Promise.all([
    engine.recommend({ ...visitorOf(request), cart, filter: IN_STOCK, ...PROMOTED, limit: 4 }),
    cart.length === 0
      ? []
      : nearest(
          { cart },
          { bool: { filter: { range: { "attributes.price": { lte: 50 } } }, must_not: { ids: { values: cart } } } },
        ),
  ]);
  response.json({ completing: tiles(completing.items), small });
});

const textQuery = (text) => ({ multi_match: { query: `${text}`, fields: ["title^2", "description"] } });

// The results page. One more clause personalises it, and its paging and facets stay Elasticsearch's.
app.get("/search", async (request, response) => {
  const { q = "", page = 1 } = request.query;
  const { basis, clause } = await engine.boosts(visitorOf(request));
  const found = await client.search({
    index,
    query: { bool: { must: textQuery(q), should: clause } },
    aggs: { categories: { terms: { field: "category.keyword" } } },
    from: (page - 1) * PAGE,
    size: PAGE,
  });
  const { hits, aggregations } = found;
  response.json({
    basis,
    total: hits.total.value,
    categories: aggregations.categories.buckets,
    products: hitTiles(found),
  });
});

// Under the search box: completions, and the best few hits, reranked and explained.
app.get("/search-box", async (request, response) => {
  const { q = "" } = request.query;
  const [{ suggestions }, { hits }] = await Promise.all([
    engine.suggest({ query: `${q}`, limit: 4 }),
    client.search({ index, query: textQuery(q), size: 30, _source: false }),
  ]);
  const reranked = await engine.rerank({
    ...visitorOf(request),
    items: hits.hits.map((hit) => ({ id: hit._id, score: hit._score })),
  });
  response.json({ suggestions: suggestions.map(({ text }) => text), products: tiles(reranked.items.slice(0, 5)) });
});

// The whole API and the inspector, for the shop's staff. The warehouse sends its stock to PUT /revector/v1/items.
const { REVECTOR_API_KEY: apiKey, REVECTOR_WRITE_KEY: writeKey } = process.env;
app.use("/revector", createRouter(engine, { apiKey, writeKey }));

app.use((error, _request, response, next) => {
  if (error.code === "not-found") response.status(404).json({ error: error.message });
  else next(error);
});

const server = app.listen(PORT, "127.0.0.1");
await once(server, "listening");
console.log(`Try http://127.0.0.1:${server.address().port}/search?q=tent&customer=customer-1`);
