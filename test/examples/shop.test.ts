import { beforeAll, describe, expect, test } from "vitest";
import { generateShop } from "../../cli/demo/shop.js";
import { startProgram } from "../support/cli.js";
import { elasticsearchUrl, storesUnderTest } from "../support/stores.js";

const WRITE_KEY = "the-warehouse-key-of-this-test";
const ids = (tiles) => tiles.map(({ id }) => id);
const items = new Map(Array.from(generateShop({ seed: 1, reviews: 1500 }).items, (item) => [item.id, item]));

describe.skipIf(!elasticsearchUrl)("the example shop", () => {
  let url = "";
  const get = async (path) => (await fetch(url + path)).json();
  beforeAll(async () => {
    const SHOP = storesUnderTest[1].fresh().indexPrefix;
    const env = { ELASTICSEARCH_URL: elasticsearchUrl, SHOP, PORT: "0", REVECTOR_WRITE_KEY: WRITE_KEY };
    ({ url } = await startProgram(["examples/shop.mjs"], env));
  });

  test("the results page is personal, with the same matches and facets for all", async () => {
    const search = (customer, page = 1) =>
      get(`/search?q=backpack+tent+kettle+classic&customer=${customer}&page=${page}`);
    const [known, stranger] = [await search("customer-1"), await search("nobody")];
    expect([known.basis, stranger.basis]).toEqual(["user", "popular"]);
    expect([known.total, known.categories]).toEqual([stranger.total, stranger.categories]);
    expect(ids(known.products)).not.toEqual(ids(stranger.products));
  });

  test("the search box completes, and explains its hits", async () => {
    const { suggestions, products } = await get("/search-box?q=gooseneck+kett&customer=customer-1");
    expect(suggestions[0]).toContain("kettle");
    expect(products[0].title).toMatch(/kettle/i);
    expect(products.some(({ quote }) => quote)).toBe(true);
  });

  test("a product page offers cheaper items in stock, follows the stock feed, and counts as a view", async () => {
    const { together, cheaper } = await get("/products/product-1?visit=v1");
    expect(together.length * cheaper.length).toBeGreaterThan(0);
    for (const { id } of cheaper) expect(items.get(id).price).toBeLessThan(items.get("product-1").price);
    const soldOut = [together[0].id, cheaper[0].id];
    await fetch(`${url}/revector/v1/items`, {
      method: "PUT",
      headers: { authorization: `Bearer ${WRITE_KEY}`, "content-type": "application/json" },
      body: JSON.stringify({ items: soldOut.map((id) => ({ id, stock: 0 })) }),
    });
    const after = await get("/products/product-1?visit=v1");
    expect(ids([...after.together, ...after.cheaper]).filter((id) => soldOut.includes(id))).toEqual([]);
    expect((await get("/?visit=v1")).basis).toBe("session");
    expect((await fetch(`${url}/products/none`)).status).toBe(404);
  });

  test("the cart is completed, with the campaign's pin", async () => {
    const { completing, small } = await get("/cart?item=product-20&item=product-21");
    expect(completing[1].id).toBe("product-7");
    expect(small).toHaveLength(4);
    for (const id of ids([...completing, ...small])) expect(["product-20", "product-21"]).not.toContain(id);
  });
});
