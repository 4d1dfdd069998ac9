import { beforeAll, describe, expect, test } from "vitest";
import { openStore } from "../../plugin/stores/open.js";
import { idsOf, plantedShop } from "../support/planted.js";
import { openEngine, openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const departmentsOf = (answer) => [...new Set(idsOf(answer).map((id) => id.split("-")[0]))];

describe.each(storesUnderTest)("live events on the $name store", (store) => {
  let shop;
  let engine;
  beforeAll(async () => {
    shop = await openShop(plantedShop(), store);
    ({ engine } = shop);
  });
  const post = (...events) => engine.addEvents({ events });
  const history = async (user) =>
    (await engine.history({ user, limit: 50 })).items.map(({ id, type }) => `${type} ${id}`);

  test("change the next list of their session and of their user, on every server", async () => {
    await post({ session: "visit", item: "bike-6", type: "view" }, { user: "buyer", item: "tea-7" });
    for (const server of [engine, await openEngine(shop.settings)]) {
      expect(departmentsOf(await server.recommend({ session: "visit", limit: 5 }))).toEqual(["bike"]);
      expect(departmentsOf(await server.recommend({ user: "buyer", limit: 5 }))).toEqual(["tea"]);
      expect((await server.recommend({ session: "another" })).basis).toBe("popular");
    }
  });

  test("count once when they are sent again, and once after a reindex", async () => {
    const user = "retry";
    const events = [
      { user, item: "tea-1", type: "click", time: "2024-03-01T10:00:00Z" },
      { user, item: "tea-1", type: "click", time: "2024-03-01T10:05:00Z" },
      { user, item: "tea-2", type: "add_to_cart", id: "e1" },
      { user, item: "tea-2", order: "o1" },
      { user, item: "tea-3", type: "view" },
    ];
    await post(...events);
    await post(...events);
    const expected = ["view tea-3", "purchase tea-2", "cart tea-2", "view tea-1", "view tea-1"];
    expect(await history(user)).toEqual(expected);
    expect((await shop.republish()).generation.counts.events).toBeGreaterThanOrEqual(events.length);
    expect(await history(user)).toEqual(expected);
  });

  test("lose a purchase to its return, once, before and after a reindex", async () => {
    const user = "returns";
    await post(
      { user, item: "tea-4", order: "r1", time: "2024-01-01" },
      { user, item: "tea-4", order: "r2", time: "2024-02-01" },
    );
    await post(
      { user, item: "tea-5", order: "r2", quantity: 3, time: "2024-02-01" },
      { user, item: "tea-5", order: "r2", quantity: -1 },
    );
    await shop.republish();
    await post({ user, item: "tea-4", order: "r2", type: "refund" });
    const expected = ["purchase tea-5", "purchase tea-4"];
    expect(await history(user)).toEqual(expected);
    await shop.republish();
    expect(await history(user)).toEqual(expected);
  });

  test("lead the trending list", async () => {
    await post(...Array.from({ length: 300 }, (_, n) => ({ item: "bike-3", order: `rush-${n}` })));
    expect(idsOf(await engine.trending({}))[0]).toBe("bike-3");
  });

  test("change no predicted rating", async () => {
    const pairs = [{ user: "tea-fan-0@example.com", item: "tea-0" }];
    const { predictions } = await engine.predict({ pairs });
    await post(...pairs);
    expect((await engine.predict({ pairs })).predictions).toEqual(predictions);
  });

  test("leave with their erased user, and so does the visit before signing in", async () => {
    await post(
      { session: "private", item: "tea-8", type: "view" },
      { session: "private", user: "leaver", item: "tea-9" },
    );
    await engine.deleteUser({ user: "leaver" });
    expect(await history("leaver")).toEqual([]);
    expect((await engine.recommend({ session: "private" })).basis).toBe("popular");
    const opened = await openStore(shop.settings);
    for await (const page of opened.events.scan()) expect(JSON.stringify(page)).not.toMatch(/leaver|private/);
    await opened.close();
  });

  test("are ignored where their type means nothing, and refused whole where one is bad", async () => {
    const user = "odd";
    expect(await post({ user, item: "tea-1", type: "scroll" })).toMatchObject({
      accepted: 0,
      ignored: 1,
      ignoredTypes: ["scroll"],
    });
    await expect(post({ user, item: "tea-1" }, { user, item: "tea-2", time: "soon" })).rejects.toThrow(
      "events[1].time",
    );
    expect(await history(user)).toEqual([]);
  });
});
