import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { operations } from "../../plugin/api/operations.js";
import { hasBody, pathParameters, ROUTES } from "../../server/routes.js";
import { storesUnderTest } from "../support/stores.js";
import { type Client, startServer } from "./client.js";
import { openSyntheticShop } from "./shop.js";

const numRuns = Number(process.env.PROPERTY_RUNS ?? 400);
const routes = Object.values(ROUTES).flat();

const oddText = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.constantFrom("__proto__", "constructor", "toString", "", " ", "\0", "\ud800", "..", "*", "x".repeat(512)),
);
const mostly = (usual, odd) => fc.oneof({ arbitrary: usual, weight: 8 }, odd);
const numbered = (name) =>
  mostly(
    fc.nat(45).map((number) => `${name}-${number}`),
    oddText,
  );
const [user, item] = [numbered("customer"), numbered("product")];
const number = mostly(
  fc.integer({ min: 1, max: 5 }),
  fc.oneof(fc.double(), fc.constantFrom(0, 500, 1e4, 1e308, -1e308)),
);
const text = mostly(fc.constantFrom("espresso machine", "not good", "superb tent", "Coffee", "the"), oddText);
const value = fc.oneof(text, number, fc.boolean());
const attribute = mostly(fc.constantFrom("brand", "category", "price", "stock", "colour"), oddText);
const type = mostly(fc.constantFrom("view", "cart", "purchase", "return"), oddText);
const few = (element) => fc.array(element, { maxLength: 4 });
const some = (fields, requiredKeys = []) => fc.record(fields, { requiredKeys });
const byAttribute = (values) => fc.dictionary(attribute, values, { maxKeys: 3 });

const { filter } = fc.letrec((tie) => ({
  condition: fc.oneof(
    { maxDepth: 4 },
    value,
    few(value),
    some({ anyOf: few(value), allOf: few(value), exists: fc.boolean() }),
    some({ gt: number, lte: fc.oneof(number, text), not: tie("condition") }),
  ),
  filter: fc.oneof(
    { maxDepth: 4 },
    byAttribute(tie("condition")),
    some({ and: few(tie("filter")), or: few(tie("filter")), not: tie("filter") }),
  ),
}));

/** Mostly valid values, so that requests get past validation and into the engine. */
const FIELDS = {
  user,
  item,
  text,
  filter,
  id: numbered("review"),
  query: text,
  limit: number,
  offset: number,
  weight: fc.double({ min: 0, max: 1 }),
  explain: fc.boolean(),
  includeSeen: fc.boolean(),
  allow: few(item),
  exclude: few(item),
  maxPer: byAttribute(number),
  model: fc.constantFrom("blend", "transrev"),
  scope: fc.constantFrom("item", "all"),
  domain: mostly(fc.constantFrom("review", "description", "request"), oddText),
  history: few(fc.oneof(item, some({ item, type, time: value, rating: number }, ["item"]))),
  session: numbered("visit"),
  cart: few(item),
  boost: few(fc.record({ filter, weight: number })),
  pin: few(fc.record({ id: item, position: number })),
  language: mostly(fc.constantFrom("en", "de-AT"), oddText),
  days: number,
  match: fc.constantFrom("any", "all"),
  facets: few(attribute),
  facetLimit: number,
  sort: fc.oneof(attribute, byAttribute(fc.constantFrom("asc", "desc"))),
  field: attribute,
  events: few(
    some({ item, type, user, session: numbered("visit"), order: text, time: value, quantity: number, query: text }, [
      "item",
    ]),
  ),
  pairs: few(fc.record({ user, item })),
  items: few(some({ id: item, score: number }, ["id"])),
  reviews: few(some({ user, item, rating: number, title: text, text, time: value, status: text }, ["item", "rating"])),
  fields: fc.dictionary(fc.oneof(attribute, fc.constantFrom("title", "hidden")), mostly(value, fc.jsonValue())),
};

const encoded = (value) => encodeURIComponent(typeof value === "string" ? value.toWellFormed() : JSON.stringify(value));

function callTo(route, spoil = (field) => field) {
  const fields = Object.entries(operations[route.operation].input.shape);
  const required = fields.filter(([, schema]) => !schema.safeParse(undefined).success).map(([name]) => name);
  const inPath = pathParameters(route);
  const arbitraries = Object.fromEntries(fields.map(([name]) => [name, spoil(FIELDS[name])]));
  return some(arbitraries, [...new Set([...required, ...inPath])]).map((input) => {
    const path = route.path.replace(/:(\w+)/g, (_match, name) => encoded(input[name]));
    if (hasBody(route)) return [route.method, path, { json: route.bodyAs ? input[route.bodyAs] : input }];
    const rest = Object.entries(input).filter(([name]) => !inPath.includes(name));
    return [route.method, `${path}?${rest.map(([name, value]) => `${name}=${encoded(value)}`).join("&")}`];
  });
}

const urlText = fc.string({ unit: fc.constantFrom(...'%%%&&==+/?#[]{}"\\.019aEF', "limit", "query", "filter") });
const withBody = fc.constantFrom(...routes.filter(hasBody));
const nested = (open, close) =>
  fc.constantFrom(9, 200, 20_000).map((depth) => `${open.repeat(depth)}{}${close.repeat(depth)}`);
const deepFilter = fc.oneof(nested('{"not":', "}"), nested('{"and":[', "]}"), nested('{"a":', "}"), nested("[", "]"));

const CALLS = {
  "a plausible request": fc.oneof(...routes.map((route) => callTo(route))),
  "a field of any type": fc.oneof(...routes.map((route) => callTo(route, (field) => fc.oneof(field, fc.jsonValue())))),
  "a filter": fc.record({ filter }).map((json) => ["POST", "/v1/recommendations", { json }]),
  "a URL": fc
    .tuple(fc.constantFrom(...routes), urlText, urlText)
    .map(([{ method, path }, id, query]) => [method, `${path.replace(/:\w+/, id)}?${query}`]),
  "a body of any shape": fc
    .tuple(
      withBody,
      fc.oneof(
        fc.json(),
        fc.uint8Array(),
        deepFilter.map((deep) => `{"filter":${deep}}`),
      ),
    )
    .map(([{ method, path }, raw]) => [method, path, { raw }]),
};

describe.each(storesUnderTest)("on the $name store", (store) => {
  let server: Client;
  const failures = [];
  beforeAll(async () => {
    const logStream = { write: (line) => failures.push(line) };
    server = await startServer(await openSyntheticShop(store), { logLevel: "warn", logStream });
  });

  test.each(Object.keys(CALLS))(
    "%s gets an answer or a refusal, never a failure",
    async (name) => {
      let answered = 0;
      const property = fc.asyncProperty(CALLS[name], async (call) => {
        const { status, headers, body } = await server.call(...call);
        expect(status, failures.at(-1)).toBeLessThan(500);
        if (status !== 200) return void expect(headers["content-type"]).toBe("application/problem+json");
        answered++;
        // JSON writes NaN and Infinity as null.
        expect(JSON.stringify(body)).not.toMatch(/"(score|rating|distance)":null/);
      });
      await fc.assert(property, { seed: 1, numRuns });
      if (["a plausible request", "a filter"].includes(name)) expect(answered).toBeGreaterThan(numRuns / 3);
    },
    120_000 + 100 * numRuns,
  );
});
