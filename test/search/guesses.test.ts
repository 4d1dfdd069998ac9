import { expect, test } from "vitest";
import { idsOf } from "../support/planted.js";
import { openShop } from "../support/shop.js";

test("a word that requests teach is a typo only of a word that its own items have", async () => {
  const { engine } = await openShop({
    items: [
      { id: "kettle", title: "Steel Kettle" },
      { id: "mixer", title: "Mixer with Bowl" },
      { id: "bowl", title: "Salad Bowl" },
      { id: "tap", title: "Brass Faucet" },
      { id: "other-tap", title: "Chrome Faucet" },
    ],
    documents: [
      { domain: "request", text: "something to boil water", items: ["kettle"] },
      { domain: "request", text: "a faucit that does not drip", items: ["tap"] },
    ],
  });
  const boil = await engine.search({ query: "boil " });
  expect(boil.items.filter(({ reason }) => !reason.nearInMeaning).map(({ id }) => id)).toEqual(["kettle"]);
  expect(idsOf(await engine.search({ query: "faucit ", limit: 2 })).sort()).toEqual(["other-tap", "tap"]);
});
