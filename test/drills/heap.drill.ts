import { expect, test } from "vitest";
import { revector, toFlags, writeLines } from "../support/cli.js";
import { plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const [BATCHES, BATCH] = [60, 1_000];

test.each(storesUnderTest)("60,000 live reviews reindex within a heap of 128 MB on the $name store", async (store) => {
  const rows = plantedShop({ fans: 3 });
  const { engine, settings } = await openShop(rows, store);
  for (let batch = 0; batch < BATCHES; batch++) {
    const reviews = Array.from({ length: BATCH }, (_, index) => {
      const n = batch * BATCH + index;
      const { item, rating, title, text } = rows.reviews[n % rows.reviews.length];
      return { id: `live-${n}`, user: `writer-${n}`, item, rating, title, text: `${text} ${"—".repeat(700)}` };
    });
    await engine.addReviews({ reviews });
  }
  await engine.close();
  const words = ["reindex", "--reviews", writeLines(rows.reviews), "--force", "--json", ...toFlags(settings)];
  const { stdout, stderr } = await revector(words, { NODE_OPTIONS: "--max-old-space-size=128" });
  expect(stdout, stderr).not.toBe("");
  expect(JSON.parse(stdout).generation.counts.reviews).toBe(rows.reviews.length + BATCHES * BATCH);
});
