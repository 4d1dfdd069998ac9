import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { generateShop } from "../../cli/demo/shop.js";
import { rollback } from "../../indexer/publish/publish.js";
import { revector, startServer, toFlags } from "../support/cli.js";
import { plantedShop } from "../support/planted.js";
import { openEngine, openShop, publishRows } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";
import { call, fresh, onElasticsearch } from "./cluster.js";

const FANS = Array.from({ length: 30 }, (_, fan) => `tea-fan-${fan}@example.com`);
const QUESTIONS = FANS.flatMap((user) => [
  { path: `/v1/users/${user}/recommendations?limit=3`, ask: (engine) => engine.recommend({ user, limit: 3 }) },
  {
    path: `/v1/users/${user}/items/tea-7/reviews?scope=all&limit=3`,
    ask: (engine) => engine.nearestReviews({ user, item: "tea-7", scope: "all", limit: 3 }),
  },
]);

describe.each(storesUnderTest)("two servers on the $name store", (store) => {
  test("five reindexes and a rollback fail no request, and every answer is one generation's", async () => {
    const settings = store.fresh();
    /** What each generation answers when nothing else is going on. */
    const expected = new Map();
    const publish = async (seed) => {
      const { generation } = await publishRows(settings, { ...plantedShop({ seed }), force: true });
      const engine = await openEngine(settings);
      expected.set(generation.id, await Promise.all(QUESTIONS.map(({ ask }) => ask(engine))));
      await engine.close();
      return generation.id;
    };
    await publish(1);
    const servers = await Promise.all([1, 2].map(() => startServer(["serve", ...toFlags(settings)])));

    let asking = true;
    const heard = servers.map(() => []);
    const askers = servers.map(async ({ url }, server) => {
      for (let turn = 0; asking; turn++) {
        const question = turn % QUESTIONS.length;
        const response = await fetch(url + QUESTIONS[question].path);
        heard[server].push({ question, status: response.status, answer: await response.json() });
        await sleep(10);
      }
    });
    const bothServe = (id) =>
      vi.waitFor(() => expect(heard.map((all) => all.at(-1)?.answer.generation)).toEqual([id, id]), 30_000);
    try {
      for (const seed of [2, 3, 4, 5, 6]) await bothServe(await publish(seed));
      const { id } = await rollback(settings);
      expect(id).toBe([...expected.keys()][4]);
      await bothServe(id);
    } finally {
      asking = false;
      await Promise.all(askers);
    }

    expect(heard.flat().filter(({ status }) => status !== 200)).toEqual([]);
    for (const { question, answer } of heard.flat()) expect(answer).toEqual(expected.get(answer.generation)[question]);
  }, 300_000);
});

onElasticsearch("Elasticsearch beside the embedded store", () => {
  test("gives the same predictions, nearest reviews, recommendations and hits", async () => {
    const shop = generateShop({ seed: 3, reviews: 3_000 });
    const engines = [];
    for (const store of storesUnderTest) engines.push((await openShop(shop, store)).engine);
    const both = (ask) => Promise.all(engines.map(ask));
    const pairs = Array.from({ length: 1_000 }, (_, n) => ({ user: `customer-${n % 301}`, item: `product-${n % 97}` }));

    const [embedded, clustered] = await both((engine) => engine.predict({ pairs }));
    expect(embedded.predictions.filter(({ known }) => known.user && known.item).length).toBeGreaterThan(300);
    expect(clustered.predictions).toEqual(embedded.predictions);

    const overlap = async (questions, ask) => {
      const counts = { shared: 0, all: 0 };
      for (const question of questions) {
        const [ours, theirs] = (await both((engine) => ask(engine, question))).map((list) => list.map(({ id }) => id));
        counts.shared += ours.filter((id) => theirs.includes(id)).length;
        counts.all += ours.length;
      }
      return counts.shared / counts.all;
    };
    const some = pairs.slice(0, 40);
    const queries = [...shop.documents].slice(0, 40).map(({ text }) => text);
    for (const share of [
      await overlap(
        some,
        async (engine, pair) => (await engine.nearestReviews({ ...pair, scope: "all", limit: 10 })).reviews,
      ),
      await overlap(some, async (engine, { user }) => (await engine.recommend({ user })).items),
      await overlap(queries, async (engine, query) => (await engine.search({ query })).items),
    ]) {
      expect(share).toBeGreaterThanOrEqual(0.98);
    }
  });

  test("a reindex from the shop's own index needs no export", async () => {
    const settings = fresh();
    const index = `${settings.indexPrefix}-reviews`;
    const { reviews } = plantedShop();
    const lines = reviews.map(({ user, item, rating, title }) => {
      return `{"index":{}}\n${JSON.stringify({ who: { email: user }, sku: item, rating, title })}\n`;
    });
    await call("POST", `${index}/_bulk?refresh=true`, lines.join(""));
    const source = { reviewsIndex: index, reviewsQuery: "sku:tea", column: "user=who.email" };
    const { stdout } = await revector(["reindex", "--json", ...toFlags({ ...settings, ...source })]);
    expect(JSON.parse(stdout).generation.counts).toMatchObject({ reviews: reviews.length / 2, users: 30 });
  });
});
