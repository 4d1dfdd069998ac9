// A shop's own Express app. It searches its own Elasticsearch index, then has Revector rerank and explain the hits.
// Run: npm run elasticsearch && node examples/shop.mjs
import { once } from "node:events";
import { Client } from "@elastic/elasticsearch";
import express from "express";
import { createRouter, Engine, generateShop, reindex } from "revector";

const { ELASTICSEARCH_URL = "http://127.0.0.1:9200", SHOP = "example-shop", PORT = 3001 } = process.env;
const client = new Client({ node: ELASTICSEARCH_URL });
const index = `${SHOP}-products`;
const store = { elasticsearch: ELASTICSEARCH_URL, indexPrefix: `${SHOP}-revector` };

// What a real shop has already: a product index, and reviews. These are synthetic.
const { items, reviews } = generateShop({ seed: 1, reviews: 3000 });
await client.bulk({
  index,
  refresh: true,
  operations: [...items].flatMap((item) => [{ index: { _id: item.id } }, item]),
});

// What it would run each night.
await reindex({ ...store, reviews, items });

const engine = await Engine.open(store);
const app = express();

app.get("/search", async (request, response) => {
  // A real shop takes the customer from its session, never from the URL.
  const { q = "", customer } = request.query;
  const query = { multi_match: { query: `${q}`, fields: ["title^2", "description"] } };
  const { hits } = await client.search({ index, query, size: 30, _source: false });
  const reranked = await engine.rerank({
    user: customer,
    items: hits.hits.map((hit) => ({ id: hit._id, score: hit._score })),
  });
  response.json({
    basis: reranked.basis,
    products: reranked.items.map(({ id, title, reason }) => ({
      id,
      title,
      because: reason.items.map((item) => item.title),
      review: reason.review?.text,
    })),
  });
});

// The whole API and the inspector, for the shop's staff.
app.use("/revector", createRouter(engine, { apiKey: process.env.REVECTOR_API_KEY }));

const server = app.listen(PORT, "127.0.0.1");
await once(server, "listening");
console.log(`Try http://127.0.0.1:${server.address().port}/search?q=jacket&customer=customer-1`);
