import { Ajv2020 } from "ajv/dist/2020.js";
import { beforeAll, describe, expect, test } from "vitest";
import { operations } from "../../plugin/api/operations.js";
import type { Engine } from "../../plugin/engine.js";
import { ROUTES } from "../../server/routes.js";
import { storesUnderTest } from "../support/stores.js";
import { type Client, expectProblem, startServer } from "./client.js";
import { openSyntheticShop } from "./shop.js";

const [user, item] = ["customer-1", "product-1"];
const filter = { category: ["Coffee", "Audio"], price: { lte: 300 }, not: { stock: 0 } };

/** Method, path, the values of the path's parameters, query string and body. */
const EXAMPLES = [
  ["GET", "/v1/users/{user}/recommendations", { user }, "?limit=3&offset=1&explain=true"],
  ["POST", "/v1/recommendations", {}, "", { history: [item, { item: "product-2", rating: 5 }], filter }],
  ["GET", "/v1/items/{item}/together", { item }, "?limit=3"],
  ["GET", "/v1/trending", {}, "?days=7"],
  ["POST", "/v1/rerank", {}, "", { user, items: [{ id: item, score: 2 }, { id: "unheard-of" }] }],
  [
    "POST",
    "/v1/predictions",
    {},
    "",
    {
      pairs: [
        { user, item },
        { user: 42, item },
      ],
    },
  ],
  ["GET", "/v1/users/{user}/items/{item}/reviews", { user, item }, "?scope=all&limit=2"],
  ["POST", "/v1/sentiment", {}, "", { text: "not good" }],
  ["GET", "/v1/search", {}, "?query=espresso+machine"],
  ["POST", "/v1/search", {}, "", { query: "espresso", domain: "review", user, filter }],
  ["GET", "/v1/suggest", {}, "?query=espr"],
  ["GET", "/v1/items/{item}/similar", { item }, "?domain=description"],
  ["GET", "/v1/items/{item}/highlights", { item }, "?language=en"],
  ["POST", "/v1/vectors", {}, "", { query: "espresso", domain: "review" }],
  ["POST", "/v1/boosts", {}, "", { user, field: "sku" }],
  ["GET", "/v1/domains", {}, ""],
  ["GET", "/v1/attributes", {}, ""],
  ["GET", "/v1/status", {}, ""],
  ["GET", "/v1/items/{item}", { item }, ""],
  ["GET", "/v1/users/{user}/history", { user }, ""],
  ["GET", "/v1/users", {}, "?limit=3"],
  ["GET", "/v1/words", {}, "?limit=3"],
  ["POST", "/v1/reviews", {}, "", { reviews: [{ id: "new", user: "newcomer", item, rating: 4, title: "Good" }] }],
  ["POST", "/v1/events", {}, "", { events: [{ session: "visit", item, type: "view" }] }],
  ["PUT", "/v1/items/{item}", { item: "product-9" }, "", { stock: 0, hidden: true }],
  ["PUT", "/v1/items", {}, "", { items: [{ id: "product-9", stock: 3 }] }],
  ["DELETE", "/v1/reviews/{id}", { id: "new" }, ""],
  ["DELETE", "/v1/users/{user}", { user: "customer-9" }, ""],
  ["DELETE", "/v1/items/{item}", { item: "product-8" }, ""],
];

test("every question that the engine answers has a route", () => {
  const routed = Object.values(ROUTES).flatMap((routes) => routes.map((route) => route.operation));
  expect(new Set(routed)).toEqual(new Set(Object.keys(operations)));
});

describe.each(storesUnderTest)("the API on the $name store", (store) => {
  let engine: Engine;
  let server: Client;
  let document: { paths: object; components: object };
  beforeAll(async () => {
    engine = await openSyntheticShop(store);
    server = await startServer(engine);
    document = (await server.call("GET", "/openapi.json")).body;
  });

  function faults(schema, value) {
    const ajv = new Ajv2020({ strict: false, validateFormats: false });
    ajv.validate({ ...schema, components: document.components }, value);
    return ajv.errors ?? [];
  }

  test("has an example here for each call that /openapi.json describes", () => {
    const described = Object.entries(document.paths).flatMap(([path, methods]) =>
      path.startsWith("/v1") ? Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`) : [],
    );
    expect(described.sort()).toEqual(EXAMPLES.map(([method, path]) => `${method} ${path}`).sort());
  });

  test.each(EXAMPLES)("answers %s %s as /openapi.json says", async (method, template, ids, query, json) => {
    const { parameters, requestBody, responses } = document.paths[template][method.toLowerCase()];
    const path = template.replace(/{(\w+)}/g, (_match, name) => ids[name]);
    const { status, body } = await server.call(method, path + query, { json });
    expect(status, body.detail).toBe(200);
    expect(faults(responses[200].content["application/json"].schema, body)).toEqual([]);
    if (json) expect(faults(requestBody.content["application/json"].schema, json)).toEqual([]);
    const used = [...Object.keys(ids), ...new URLSearchParams(query).keys()];
    expect(parameters.map(({ name }) => name)).toEqual(expect.arrayContaining(used));
  });

  test("describes a refusal, and what it refuses", async () => {
    const { requestBody, responses } = document.paths["/v1/recommendations"].post;
    const json = { filter: { price: { near: 3 } } };
    const { body } = await server.call("POST", "/v1/recommendations", { json });
    expect(faults(responses.default.content["application/problem+json"].schema, body)).toEqual([]);
    expect(faults(requestBody.content["application/json"].schema, json)).not.toEqual([]);
  });

  test("reads numbers, truth values and filters from a query string", async () => {
    const query = new URLSearchParams({ limit: "4", explain: "false", filter: JSON.stringify(filter) });
    const { body } = await server.call("GET", `/v1/users/${user}/recommendations?${query}`);
    expect(body.items).toHaveLength(4);
    expect(body).toEqual(await engine.recommend({ user, limit: 4, explain: false, filter }));
  });

  test("reads a list of ids or names from a repeated parameter, as from JSON", async () => {
    const search = (rest) => server.call("GET", `/v1/search?query=espresso&${rest}`);
    const { body } = await search("facets=brand&facets=price&exclude=product-1");
    expect(Object.keys(body.facets)).toEqual(["brand", "price"]);
    expect(body).toEqual((await search('facets=["brand","price"]&exclude=["product-1"]')).body);
  });

  test("keeps a query or an id that looks like JSON as text", async () => {
    expect((await server.call("GET", "/v1/search?query=1984&user=007")).status).toBe(200);
    expect((await server.call("GET", "/v1/search?query=true&user=9007199254740993123")).status).toBe(200);
  });

  test.each(["007", "9007199254740993123", "A/B 7", "50%?#+", "__proto__", "très"])("takes the id %s", async (id) => {
    const encoded = encodeURIComponent(id);
    await server.call("PUT", `/v1/items/${encoded}`, { json: { title: "Odd" } });
    await server.call("POST", "/v1/reviews", { json: { reviews: [{ user: id, item: id, rating: 5 }] } });
    expect((await server.call("GET", `/v1/items/${encoded}`)).body).toMatchObject({ id, title: "Odd" });
    expect((await server.call("GET", `/v1/users/${encoded}/history`)).body.items).toMatchObject([{ id }]);
  });

  test("says that an unknown item is not found", async () => {
    expectProblem(await server.call("GET", "/v1/items/unheard-of"), 404, /unheard-of/);
  });
});
