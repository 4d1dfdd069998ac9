import { beforeAll, describe, expect, it } from "vitest";
import type { Engine } from "../../plugin/engine.js";
import { DAY_MS } from "../../plugin/rows/time.js";
import { idsOf, OPENING } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";
import { cameraShop, LAST_DAY } from "./camera-shop.js";

const { events, items } = cameraShop();
const viewed = (...ids) => ids.map((item) => ({ item, type: "view" }));

describe.each(storesUnderTest)("lists from orders and visits on the $name store", (store) => {
  let engine: Engine;
  beforeAll(async () => {
    ({ engine } = await openShop({ events, items }, store));
  });

  it("gives a customer what buyers of their camera bought later", async () => {
    const answer = await engine.recommend({ user: "newcomer-3", limit: 1 });
    expect(answer.basis).toBe("user");
    expect(answer.items).toMatchObject([{ id: "lens-3", reason: { kind: "related" } }]);
    expect(idsOf(answer.items[0].reason)).toContain("camera-3");
  });

  it("gives an anonymous visitor the next step of their visit", async () => {
    const answer = await engine.recommend({ history: viewed("rival-4"), limit: 1 });
    expect([answer.basis, ...idsOf(answer)]).toEqual(["history", "camera-4"]);
    const timed = [{ item: "rival-4", type: "click", time: new Date().toISOString() }];
    expect(idsOf(await engine.recommend({ history: timed, limit: 1 }))).toEqual(["camera-4"]);
  });

  it("completes a cart with what is bought with it, not with what is compared with it", async () => {
    const answer = await engine.recommend({ cart: ["camera-5", "no-such-item"], limit: 1 });
    expect(answer.basis).toBe("cart");
    expect(answer.items).toMatchObject([{ id: "strap-5", reason: { kind: "together", items: [{ id: "camera-5" }] } }]);
  });

  it("never lists the cart's own items, and is not swayed by their order", async () => {
    const cart = ["camera-5", "film-2", "strap-1"];
    const lists = await Promise.all(
      [cart, cart.toReversed()].map((each) => engine.recommend({ cart: each, includeSeen: true, limit: 99 })),
    );
    expect(idsOf(lists[0]).filter((id) => cart.includes(id))).toEqual([]);
    expect(idsOf(lists[0]).slice(0, 3)).toEqual(idsOf(lists[1]).slice(0, 3));
  });

  it("lists as bought together only what has shared an order", async () => {
    expect((await engine.together({ item: "camera-6" })).items).toMatchObject([
      { id: "strap-6", reason: { kind: "together" } },
    ]);
    expect((await engine.together({ item: "camera-6", exclude: ["strap-6"] })).items).toEqual([]);
    expect((await engine.together({ item: "rival-6" })).items).toEqual([]);
    await expect(engine.together({ item: "nothing" })).rejects.toMatchObject({ code: "not-found" });
  });

  it("offers again what people buy again, and not what they buy once", async () => {
    const again = await engine.recommend({ user: "customer-7", includeSeen: true, limit: 2 });
    expect(again.items[0]).toMatchObject({ id: "film-2", reason: { kind: "again" } });
    expect(idsOf(again)).not.toContain("camera-7");
    expect(idsOf(await engine.recommend({ user: "customer-7", limit: 99 }))).not.toContain("film-2");
  });

  it("says of every item why it is there", async () => {
    const kinds = Object.fromEntries(
      (await engine.recommend({ limit: 99 })).items.map(({ id, reason }) => [id, reason.kind]),
    );
    expect(kinds).toMatchObject({ "film-0": "popular", "camera-0": "popular", unsold: "catalogue" });
  });

  it("lists what sells in the latest days, within a filter, and then fills with bestsellers", async () => {
    const [first] = (await engine.trending({ days: 2 })).items;
    expect(first).toMatchObject({ id: "tripod", score: 40, reason: { kind: "trending" } });
    expect(idsOf(await engine.trending({ days: 90, limit: 1 }))[0]).toMatch(/^film/);
    const rivals = await engine.trending({ days: 1, filter: { kind: "rival" }, limit: 99 });
    expect(rivals.items).toHaveLength(12);
    expect(rivals.items.at(-1)).toMatchObject({ score: 0, reason: { kind: "popular" } });
  });

  it("keeps similar items to `maxPer`", async () => {
    const answer = await engine.similar({ item: "camera-2", maxPer: { kind: 1 }, limit: 4 });
    expect(new Set(idsOf(answer).map((id) => id.split("-")[0])).size).toBe(4);
  });

  it("measures each list beside its baseline", () => {
    const figures = engine.manifest.quality.filter(({ metric }) => metric === "NDCG@10");
    expect(figures.map(({ task, baseline }) => `${task}: ${baseline}`)).toEqual([
      "ranking: popularity",
      "repeat: own favourites",
      "visit: own favourites",
      "cart: popularity",
    ]);
    for (const { value, baselineValue } of figures) expect(value).toBeGreaterThan(baselineValue);
  });

  it("completes a cart whose item was added a minute ago", async () => {
    await engine.putItem({ item: "fresh", fields: { title: items.find(({ id }) => id === "camera-8").title } });
    const answer = await engine.recommend({ cart: ["fresh"], limit: 3 });
    expect(answer.basis).toBe("cart");
    expect(answer.items.find(({ id }) => id === "strap-8").reason).toMatchObject({
      kind: "similar",
      items: [{ id: "fresh" }],
    });
  });

  it("follows the live events of a visit, and counts live orders as trending", async () => {
    await engine.addEvents({ events: [{ session: "visit", item: "rival-9", type: "view" }] });
    const answer = await engine.recommend({ session: "visit", limit: 1 });
    expect([answer.basis, ...idsOf(answer)]).toEqual(["session", "camera-9"]);
    expect(idsOf(await engine.trending({ days: 3, limit: 1 }))).toEqual(["tripod"]);

    await engine.addEvents({ events: Array.from({ length: 50 }, (_, n) => ({ order: `live-${n}`, item: "unsold" })) });
    expect(idsOf(await engine.trending({ days: 3, limit: 2 }))).toEqual(["unsold", "tripod"]);
  });
});

describe("a shop without text", () => {
  const at = (day, minute = 0) => OPENING + day * DAY_MS + minute * 60_000;
  const crawl = Array.from({ length: 6_000 }, (_, n) => ({
    session: `crawl-${n % 2}`,
    item: n % 4 < 2 ? "rival-4" : "unsold",
    type: "view",
    time: at(LAST_DAY - 3, n / 2),
  }));
  const wholesale = Array.from({ length: 20 }, (_, order) =>
    ["camera-5", "unsold", ...Array.from({ length: 400 }, (_, n) => `bulk-${n}`)].map((item) => ({
      user: "wholesaler",
      order: `wholesale-${order}`,
      item,
      quantity: 500,
      time: at(LAST_DAY - order),
    })),
  ).flat();
  const mistyped = Array.from({ length: 200 }, (_, n) => ({
    order: `late-${n}`,
    item: "mistyped",
    time: "2099-01-01",
  }));
  let engine: Engine;
  beforeAll(async () => {
    ({ engine } = await openShop({ events: [...events, ...crawl, ...wholesale, ...mistyped] }));
  });

  it("finds similar items by behaviour", async () => {
    expect(idsOf(await engine.similar({ item: "rival-2", limit: 1 }))).toEqual(["camera-2"]);
  });

  it("is not led by a crawler", async () => {
    expect(idsOf(await engine.recommend({ history: viewed("rival-4"), limit: 1 }))).toEqual(["camera-4"]);
  });

  it("is not led by a wholesaler", async () => {
    expect(idsOf(await engine.recommend({ cart: ["camera-5"], limit: 1 }))).toEqual(["strap-5"]);
    for (const list of [engine.trending({}), engine.recommend({})])
      expect(idsOf(await list).filter((id) => /bulk|unsold/.test(id))).toEqual([]);
  });

  it("does not let times in the future move now", async () => {
    expect(idsOf(await engine.trending({ days: 2, limit: 1 }))).toEqual(["tripod"]);
    expect(idsOf(await engine.recommend({ limit: 5 }))).not.toContain("mistyped");
  });
});
