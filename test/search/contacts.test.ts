import { expect, test } from "vitest";
import { idsOf } from "../support/planted.js";
import { openShop } from "../support/shop.js";

test("a customer's phone number or e-mail address finds nothing, and a product's code finds it", async () => {
  const { engine } = await openShop({
    items: [
      { id: "coded", title: "Filter 4006381333931", description: "Fits model 77712345" },
      { id: "a" },
      { id: "b" },
    ],
    reviews: [{ user: "u", item: "a", rating: 5, title: "Ring 5550199", text: "Sturdy, ask jo.marsh@example.org" }],
    documents: [{ domain: "request", items: ["b"], text: "Waterproof please, on +44 20 7946 0958" }],
  });
  const found = async (query) => idsOf(await engine.search({ query }));
  for (const query of ["5550199", "jo.marsh@example.org", "7946 0958"]) expect(await found(query)).toEqual([]);
  for (const query of ["4006381333931", "77712345"]) expect(await found(query)).toEqual(["coded"]);
  expect(await found("sturdy")).toEqual(["a"]);
  expect(await found("waterproof")).toEqual(["b"]);
});
