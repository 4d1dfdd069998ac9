import { describe, expect, test } from "vitest";
import { checkQuality } from "../../indexer/publish/checks.js";
import { rollback } from "../../indexer/publish/publish.js";
import { plantedShop } from "../support/planted.js";
import { openEngine, openShop, publishRows } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const rows = plantedShop();

describe.each(storesUnderTest)("publishing to the $name store", (store) => {
  test("an engine that starts first waits for a generation, then follows reindexes and rollbacks", async () => {
    const settings = store.fresh();
    const engine = await openEngine(settings);
    const served = async () => {
      await engine.refresh();
      return (await engine.recommend()).generation;
    };
    expect(await engine.ready()).toBe(false);
    await expect(engine.recommend()).rejects.toMatchObject({ code: "not-ready" });
    const first = (await publishRows(settings, rows)).generation.id;
    expect(await engine.ready()).toBe(true);
    await expect(rollback(settings)).rejects.toThrow(/no earlier generation/);
    const second = (await publishRows(settings, rows)).generation.id;
    expect(await served()).toBe(second);
    await rollback(settings);
    expect(await served()).toBe(first);
    await rollback(settings);
    expect(await served()).toBe(second);
  });

  test("an input that has shrunk by half is published only by force", async () => {
    const { engine, result, republish } = await openShop(rows, store);
    const half = { ...rows, reviews: rows.reviews.slice(0, 210) };
    await expect(republish(half)).rejects.toThrow(/shrunk by half.*420 reviews to 210.*--force/);
    await expect(republish({ reviews: rows.reviews })).rejects.toThrow(/30 catalogue items to 0/);
    expect((await engine.status()).generation).toBe(result.generation.id);
    await republish({ ...half, force: true });
    expect((await engine.status()).current.counts.reviews).toBe(210);
  });

  test("a second reindex is refused while one runs, and an aborted one publishes nothing", async () => {
    const settings = store.fresh();
    const controller = new AbortController();
    let second;
    async function* reviews() {
      yield* rows.reviews;
      second = await publishRows(settings, rows).catch((error) => error);
      controller.abort();
    }
    await expect(publishRows(settings, { reviews: reviews(), signal: controller.signal })).rejects.toMatchObject({
      name: "AbortError",
    });
    expect(second).toMatchObject({ code: "locked" });
    expect(await (await openEngine(settings)).ready()).toBe(false);
    await publishRows(settings, rows);
  });
});

test("the same input and seed give the same answers on any number of threads", async () => {
  const answers = async (threads) => {
    const { engine } = await openShop({ ...rows, threads });
    const user = "tea-fan-3@example.com";
    return [(await engine.recommend({ user })).items, (await engine.search({ query: "gravel ride", user })).items];
  };
  expect(await answers(3)).toEqual(await answers(1));
});

test("a model is refused only when it is clearly worse than its baseline", () => {
  const ratings = {
    task: "ratings",
    metric: "MSE",
    baseline: "tuned biases",
    baselineValue: 1,
    cases: 1000,
    standardError: 0.01,
  };
  const check = (quality) => checkQuality({ quality, scale: { min: 1, max: 5 } });
  const ranking = { ...ratings, task: "ranking", metric: "NDCG@10", baseline: "popularity" };
  expect(() => check([{ ...ratings, value: 1.3 }])).toThrow(/ratings is clearly worse.*tuned biases.*--force/);
  expect(() => check([{ ...ranking, value: 0.5 }])).toThrow(/ranking is clearly worse/);
  const fine = [
    { ...ratings, value: 0.5 },
    { ...ratings, value: 1.05 },
    { ...ratings, value: 0.007, baselineValue: 0.005, standardError: 0 },
    { ...ratings, value: 1.3, standardError: 0.2 },
    { ...ranking, value: 1.5 },
  ];
  expect(() => check(fine)).not.toThrow();
});
