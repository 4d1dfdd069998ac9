// What the readers decide must hold in the answers too.
import { beforeAll, describe, expect, test } from "vitest";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";
import { file, lines } from "./files.js";

const products = lines(
  "Handle,Title,Vendor,Type,Tags,Status,Variant SKU,Variant Price",
  'aurora,Aurora,Lumo,Lantern,"clearance, brass",active,AU-1,20',
  "aurora,,,,,,AU-2,24",
  "borea,Borea,LUMO,Desk,,active,BO-1,90",
  "cirrus,Cirrus,Tavo,Chair,,active,CI-1,40",
  "draft,Lantern prototype,Tavo,Lantern,,draft,DR-1,5",
);
const reviews = Array.from({ length: 60 }, (_, n) => {
  const isUncurated = n % 3 === 1;
  return {
    reviewer_email: `u${Math.floor(n / 3)}@mail.example`,
    product_sku: ["AU-2", "BO-1", "CI-1"][n % 3],
    rating: n % 4 ? 4 + (n % 2) : 0,
    curated: isUncurated ? "not-yet" : "ok",
    body: isUncurated ? "The walnut top is wide and steady." : "It arrived early and works well.",
  };
});

describe.each(storesUnderTest)("on the $name store", (store) => {
  let engine: Awaited<ReturnType<typeof openShop>>["engine"];
  beforeAll(async () => {
    ({ engine } = await openShop({ items: file(products), reviews }, store));
  });
  const found = async (query: string) => (await engine.search({ query })).items.map(({ id }) => id);

  test("a type, a tag and a variant's SKU find the product, and tags are not returned", async () => {
    for (const query of ["lantern", "clearance", "AU-2"]) expect((await found(query))[0]).toBe("aurora");
    expect(await found("lantern")).not.toContain("draft");
    expect(JSON.stringify(await engine.search({ query: "lantern" }))).not.toContain("clearance");
  });

  test("a brand is one in any case", async () => {
    const { items } = await engine.recommend({ filter: { Vendor: "lumo" } });
    expect(items.map(({ id }) => id).sort()).toEqual(["aurora", "borea"]);
  });

  test("zeros do not pull predictions down", async () => {
    const { predictions } = await engine.predict({
      pairs: ["aurora", "borea", "cirrus"].map((item) => ({ user: "u0@mail.example", item })),
    });
    expect(Math.min(...predictions.map(({ rating }) => rating))).toBeGreaterThanOrEqual(4);
  });

  test("an uncurated review is found, but not quoted", async () => {
    const search = await engine.search({ query: "walnut", explain: true });
    const list = await engine.recommend({ history: ["aurora"], explain: true });
    expect(search.items[0].id).toBe("borea");
    expect(JSON.stringify([search, list])).not.toContain("steady");
  });
});
