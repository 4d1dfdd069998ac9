import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { migrate } from "../../indexer/migrate/migrate.js";
import { rollback } from "../../indexer/publish/publish.js";
import { idsOf, plantedShop } from "../support/planted.js";
import { openEngine, publishRows } from "../support/shop.js";
import { scratchDirectory } from "../support/stores.js";

/**
 * The fixture is `plantedShop({ fans: 8 })`, reindexed once. Then "newcomer" rated bike-5 and bike-6, "samovar" was
 * put, tea-9 and r0 were deleted, and tea-fan-7 was erased. It is never written again.
 */
test("a shop migrated from format 1 answers, with its live writes, and can be reindexed and rolled back to", async () => {
  const settings = { dataDir: scratchDirectory() };
  cpSync(new URL("../fixtures/shop-format-1", import.meta.url), settings.dataDir, { recursive: true });
  await migrate(settings);
  const engine = await openEngine(settings);
  const rows = plantedShop({ fans: 8 });

  async function answersRightly() {
    await engine.refresh();
    const user = "bike-fan-0@example.com";
    const pairs = [
      { user, item: "bike-0" },
      { user, item: "bike-9" },
      { user: "tea-fan-7@example.com", item: "tea-1" },
    ];
    const [bad, good, erased] = (await engine.predict({ pairs })).predictions;
    expect([bad.rating < 3, good.rating > 4, erased.known.user]).toEqual([true, true, false]);
    const [first] = (await engine.recommend({ user: "newcomer", filter: { price: { gt: 10 } } })).items;
    expect(first).toMatchObject({ attributes: { category: "bike" }, reason: { review: { item: first.id } } });
    expect(idsOf(await engine.search({ query: "samovar" }))[0]).toBe("samovar");
    expect(idsOf(await engine.search({ query: "oolong", limit: 3 })).join()).toMatch(/^(tea-\d+,?){3}$/);
    expect(idsOf(await engine.similar({ item: "tea-1", domain: "review" }))[0]).toMatch(/^tea/);
    expect(idsOf(await engine.recommend({ limit: 100 }))).not.toContain("tea-9");
    expect(idsOf(await engine.history({ user: rows.reviews[0].user }))).not.toContain(rows.reviews[0].item);
    const rating = async (text) => (await engine.sentiment({ text })).rating;
    expect(await rating("excellent quality")).toBeGreaterThan(await rating("just okay"));
  }

  await answersRightly();
  await publishRows(settings, rows);
  await answersRightly();
  await rollback(settings);
  await answersRightly();
});
