import { beforeAll, describe, expect, it } from "vitest";
import type { Engine } from "../../plugin/engine.js";
import { revector, toFlags } from "../support/cli.js";
import { plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

describe.each(storesUnderTest)("vectors and boosts on the $name store", (store) => {
  let engine: Engine;
  let settings;
  beforeAll(async () => {
    ({ engine, settings } = await openShop(plantedShop(), store));
    await engine.putItem({ item: "new", fields: { title: "Jasmine oolong teapot" } });
    await engine.putItem({ item: "tea-13", fields: { hidden: true } });
  });
  const vectorOf = async (call) => (await engine.vectors(call)).vector;

  it.each([
    { query: "oolong teapot" },
    { item: "tea-3" },
    { item: "new" },
    { cart: ["tea-3", "tea-4", "unknown"] },
    { history: ["tea-3", { item: "bike-3", rating: 1 }] },
    { user: "tea-fan-1@example.com" },
  ])("gives %j a unit vector that is nearer to tea than to bikes", async (call) => {
    const [vector, tea, bike] = await Promise.all([call, { item: "tea-9" }, { item: "bike-9" }].map(vectorOf));
    expect(dot(vector, vector)).toBeCloseTo(1, 4);
    expect(dot(vector, tea)).toBeGreaterThan(dot(vector, bike));
  });

  it("gives the vectors that an export holds, and both name their generation", async () => {
    const { stdout } = await revector(["export", "vectors", "--kind", "item", ...toFlags(settings)]);
    const rows = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const { vector, generation } = await engine.vectors({ item: "tea-3", domain: "review" });
    expect(new Set(rows.map((row) => row.generation))).toEqual(new Set([generation]));
    expect(dot(vector, rows.find(({ id, space }) => id === "tea-3" && space === "domain:review").vector)).toBeCloseTo(
      1,
      4,
    );
  });

  it.each([
    [{}, "invalid"],
    [{ query: "tea", item: "tea-1" }, "invalid"],
    [{ query: "tea", domain: "none" }, "invalid"],
    [{ user: "ann", item: "tea-1", domain: "review" }, "invalid"],
    [{ query: "zzzzqqqq" }, "not-found"],
    [{ item: "unknown" }, "not-found"],
    [{ user: "stranger" }, "not-found"],
  ])("refuses %j as %s", async (call, code) => {
    await expect(engine.vectors(call)).rejects.toMatchObject({ code });
  });

  it("boosts what suits the user most, and nothing hidden or disliked", async () => {
    const { basis, items } = await engine.boosts({ history: ["tea-6", { item: "tea-7", rating: 1 }], weight: 2 });
    const ids = items.map(({ id }) => id);
    expect(basis).toBe("history");
    expect(items[0].boost).toBe(2);
    expect(items.every(({ boost }, at) => boost > 0 && !(boost > items[at - 1]?.boost))).toBe(true);
    expect(ids.slice(0, 5).every((id) => id.startsWith("tea"))).toBe(true);
    expect(ids.filter((id) => ["tea-0", "tea-7", "tea-13"].includes(id))).toEqual([]);
  });

  it("boosts nothing for a stranger", async () => {
    expect(await engine.boosts({ user: "stranger" })).toMatchObject({
      basis: "popular",
      items: [],
      clause: { match_none: {} },
    });
  });
});
