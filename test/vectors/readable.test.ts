import { beforeAll, expect, test, vi } from "vitest";
import { rollback } from "../../indexer/publish/publish.js";
import { call, onElasticsearch, proxy } from "../elasticsearch/cluster.js";
import { plantedShop } from "../support/planted.js";
import { openEngine, openShop, publishRows } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

function oddShop() {
  const { items, reviews } = plantedShop();
  for (const [at, item] of items.entries())
    Object.assign(item, {
      stock: at % 4,
      sale: at % 2 === 0,
      added: `2024-01-${10 + (at % 20)}`,
      note: "supplier-secret",
    });
  Object.assign(items[1], { price: "on request", "price.amount": 3, "a..b": 1, "*": 2, stock: true });
  items.push({ id: "é".repeat(400), title: "Long id" }, { id: "withdrawn", title: "Withdrawn tea", hidden: true });
  const own = { item: "tea-9", rating: 5, title: "Fine" };
  reviews.push(
    { ...own, id: "contact", user: "ann", text: "Write to ann@example.org for the oolong" },
    { ...own, id: "0123456789abcdef0123", user: "bob", text: "An id that looks like a hash" },
    { ...own, id: "unquoted", user: "cy", text: "Confidential oolong", unquoted: true },
  );
  const documents = [{ domain: "request", text: "my private wish for oolong", items: ["tea-9"] }];
  return { items, reviews, documents };
}

onElasticsearch("the indexes that a shop's own queries read", () => {
  let [engine, settings, republish] = [];
  beforeAll(async () => {
    ({ engine, settings, republish } = await openShop(oddShop(), storesUnderTest[1]));
  });
  const search = (alias, body) => call("POST", `${settings.indexPrefix}.${alias}/_search`, { size: 1_000, ...body });
  const found = async (alias, query) =>
    (await search(alias, { query })).hits.hits.map(({ _source }) => _source.id).sort();
  const knn = async (asked, filter = []) => {
    const { index, field, vector } = await engine.vectors(asked);
    return (await call("POST", `${index}/_search`, { knn: { field, query_vector: vector, k: 5, filter } })).hits.hits;
  };

  test.each([undefined, "review", "description"])("an item is nearest to itself in the domain %s", async (domain) => {
    const hits = await knn({ item: "tea-9", domain });
    expect(hits.find(({ _id }) => _id === "tea-9")._score).toBeCloseTo(1, 4);
  });

  test("the nearest reviews are those that the API finds", async () => {
    const asked = { user: "tea-fan-1@example.com", item: "tea-9" };
    const [hit] = await knn(asked, { term: { item: "tea-9" } });
    const { reviews } = await engine.nearestReviews({ ...asked, model: "transrev" });
    expect(Math.sqrt(1 / hit._score - 1)).toBeCloseTo(reviews[0].distance, 2);
  });

  test("numbers, dates and flags compare by their types, private ones too", async () => {
    const filter = [
      { range: { "attributes.price": { gte: 9, lt: 20 } } },
      { range: { "attributes.stock": { gt: 0 } } },
      { range: { "attributes.added": { gt: "2024-01-12" } } },
      { term: { "attributes.sale": true } },
      { term: { "attributes.category": "tea" } },
    ];
    expect(await found("items", { bool: { filter } })).toEqual(["tea-6"]);
  });

  test("nothing private can be read", async () => {
    const all = JSON.stringify(await search(`items,${settings.indexPrefix}.reviews`, { fields: ["*"] }));
    expect(all).toContain("Write to [e-mail]");
    expect(all).not.toMatch(/supplier-secret|example\.(com|org)|author|Confidential|private wish|"cost"|Withdrawn/);
    expect(await found("reviews", { match: { text: "confidential" } })).toEqual([]);
    expect(
      await found("reviews", { bool: { filter: [{ term: { id: "unquoted" } }, { exists: { field: "vector" } }] } }),
    ).toEqual([]);
    await expect(search("items", { aggs: { notes: { terms: { field: "attributes.note" } } } })).rejects.toThrow();
    await expect(search("items", { docvalue_fields: ["attributes.cost"] })).rejects.toThrow();
  });

  test("a stock feed, a new item and a hidden one show at once, and the vectors stay", async () => {
    await engine.putItems({
      items: [
        { id: "tea-4", stock: 500, secret: "supplier-secret" },
        { id: "tea-5", stock: 500, hidden: true },
        { id: "withdrawn", hidden: false },
        { id: "kettle", title: "Kettle", stock: 500 },
      ],
    });
    const filter = { range: { "attributes.stock": { gte: 500 } } };
    expect(await found("items", filter)).toEqual(["kettle", "tea-4"]);
    expect(await found("items", { ids: { values: ["withdrawn"] } })).toEqual(["withdrawn"]);
    const [hit] = await knn({ item: "tea-4" }, filter);
    expect(hit._score).toBeCloseTo(1, 4);
    expect(JSON.stringify(hit)).not.toContain("secret");
  });

  test("deleted reviews, an erased user's and a deleted item's leave at once, in both generations", async () => {
    await republish();
    const user = "tea-fan-2@example.com";
    const gone = oddShop().reviews.filter((review) => [user, "bob"].includes(review.user) || review.item === "bike-3");
    const query = { terms: { id: gone.map(({ id }) => id) } };
    expect(await found("reviews.*", query)).toHaveLength(2 * gone.length);
    const before = await found("reviews");
    await engine.deleteReview({ id: "0123456789abcdef0123" });
    await engine.deleteUser({ user });
    await engine.deleteItem({ item: "bike-3" });
    expect(await found("reviews.*", query)).toEqual([]);
    expect(await found("reviews")).toHaveLength(before.length - gone.length);
    expect(await found("items", { term: { id: "bike-3" } })).toEqual([]);
    expect((await engine.recommend({ user: "bob" })).items).toHaveLength(10);
  });

  test("writes made during a reindex hold after its switch and after a rollback, with no server running", async () => {
    const shop = await openShop(oddShop(), storesUnderTest[1]);
    async function* itemsThenWrites() {
      yield* oddShop().items;
      await shop.engine.deleteReview({ id: "contact" });
      await shop.engine.putItem({ item: "tea-4", fields: { hidden: true } });
      await shop.engine.close();
    }
    const count = async (alias, id) =>
      (await call("POST", `${shop.settings.indexPrefix}.${alias}/_count`, { query: { term: { id } } })).count;
    await publishRows(shop.settings, { ...oddShop(), items: itemsThenWrites() });
    expect([await count("reviews", "contact"), await count("items", "tea-4")]).toEqual([0, 0]);

    const later = await openEngine(shop.settings);
    await later.deleteItem({ item: "tea-5" });
    await later.close();
    await rollback(shop.settings);
    expect([await count("items", "tea-5"), await count("items", "tea-6")]).toEqual([0, 1]);
  });

  test("a deletion that could not reach them holds, is reported, and is applied by another server", async () => {
    await engine.close();
    const front = await proxy();
    const refusal = { status: 403, json: { error: { type: "security_exception" } } };
    front.meddle = (request, pass) => (request.path.includes(".writing/_bulk") ? refusal : pass(request));
    const onError = vi.fn();
    const limited = await openEngine({ ...settings, elasticsearch: front.url, onError });
    await limited.deleteReview({ id: "contact" });
    expect(onError.mock.calls[0][0].message).toMatch(/readable indexes are behind/);
    const query = { term: { id: "contact" } };
    expect(await found("reviews", query)).toEqual(["contact"]);
    await openEngine(settings);
    await vi.waitFor(async () => expect(await found("reviews", query)).toEqual([]), 20_000);
  });
});
