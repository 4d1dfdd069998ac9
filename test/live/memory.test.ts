import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { reindex } from "../../indexer/reindex.js";
import { Engine } from "../../plugin/engine.js";
import { plantedShop } from "../support/planted.js";
import { storesUnderTest } from "../support/stores.js";

const [BATCHES, BATCH, TEXT_BYTES] = [6, 1_000, 4_000];

function heapBytes() {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return process.memoryUsage().heapUsed;
}

test.each(storesUnderTest)(
  "a reindex keeps the text of live reviews off the heap, on the $name store",
  async (store) => {
    const [settings, rows] = [store.fresh(), plantedShop({ fans: 3 }).reviews];
    await reindex({ ...settings, reviews: rows });
    await (async () => {
      const engine = await Engine.open(settings);
      for (let batch = 0; batch < BATCHES; batch++) {
        const review = (_, n) => ({
          user: `${batch}-${n}`,
          item: "mug",
          rating: 4,
          text: `${n}`.padEnd(TEXT_BYTES, "x"),
        });
        await engine.addReviews({ reviews: Array.from({ length: BATCH }, review) });
      }
      await engine.close();
    })();

    const before = heapBytes();
    const heaps = [];
    // Documents are read once the reviews have been merged.
    const documents = {
      [Symbol.iterator]() {
        heaps.push(heapBytes());
        throw new Error("Measured");
      },
    };
    await expect(reindex({ ...settings, reviews: rows, documents })).rejects.toThrow("Measured");
    expect((heaps[0] - before) / (BATCHES * BATCH)).toBeLessThan(TEXT_BYTES / 3);
  },
);
