import { describe, expect, test } from "vitest";
import { startProgram } from "../support/cli.js";
import { elasticsearchUrl, storesUnderTest } from "../support/stores.js";

describe.skipIf(!elasticsearchUrl)("the example shop", () => {
  test("reranks and explains the hits of its own search", async () => {
    const env = { ELASTICSEARCH_URL: elasticsearchUrl, SHOP: storesUnderTest[1].fresh().indexPrefix, PORT: "0" };
    const { url } = await startProgram(["examples/shop.mjs"], env);
    const search = async (customer) => (await fetch(`${url}/search?q=jacket+tent+kettle&customer=${customer}`)).json();
    const [known, stranger] = [await search("customer-1"), await search("nobody")];
    const ids = ({ products }) => products.map(({ id }) => id);
    expect([known.basis, stranger.basis]).toEqual(["user", "popular"]);
    expect(ids(known).sort()).toEqual(ids(stranger).sort());
    expect(ids(known)).not.toEqual(ids(stranger));
    expect(known.products.some(({ review, because }) => review && because.length > 0)).toBe(true);
    expect((await fetch(`${url}/revector/readyz`)).status).toBe(200);
  });
});
