import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { revector, startServer, toFlags } from "../support/cli.js";
import { storesUnderTest } from "../support/stores.js";
import { ask, shopFlags } from "./traffic.js";

const MINUTES = Number(process.env.DRILL_MINUTES ?? 10);
const CLIENTS = 4;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

test.concurrent.each(storesUnderTest)(
  "mixed load with reindexes has no error and flat memory on the $name store",
  async (store) => {
    const flags = toFlags(store.fresh());
    const reindexing = ["reindex", ...shopFlags(10_000), ...flags];
    expect((await revector(reindexing)).code).toBe(0);
    const { url } = await startServer(["serve", "--log-level", "warn", ...flags]);
    const random = seededRandom(1);
    const draw = (count) => 1 + Math.floor(random() * count);
    const user = () => `customer-${draw(1_200)}`;
    const item = () => `product-${draw(400)}`;
    const reads = [
      () => ask(url, "GET", `/v1/users/${user()}/recommendations`),
      () =>
        ask(url, "POST", "/v1/recommendations", { history: [item(), item()], filter: { price: { lt: draw(200) } } }),
      () =>
        ask(url, "POST", "/v1/predictions", {
          pairs: Array.from({ length: 20 }, () => ({ user: user(), item: item() })),
        }),
      () => ask(url, "GET", `/v1/users/${user()}/items/${item()}/reviews?scope=${draw(2) === 1 ? "all" : "item"}`),
      () => ask(url, "POST", "/v1/search", { query: `warm light gift ${draw(1e6)}`, user: user() }),
      () => ask(url, "GET", `/v1/items/${item()}/similar`),
    ];
    const writes = [
      () =>
        ask(url, "POST", "/v1/reviews", {
          reviews: [{ user: user(), item: item(), rating: draw(5), text: `Note ${draw(1e6)}` }],
        }),
      () => ask(url, "PUT", `/v1/items/${item()}`, { stock: draw(9) }),
      () => ask(url, "DELETE", draw(10) === 1 ? `/v1/users/${user()}` : `/v1/reviews/review-${draw(10_000)}`),
    ];

    const end = Date.now() + MINUTES * 60_000;
    const repeat = async (pauseMs, step) => {
      let count = 0;
      for (; Date.now() < end; count++) await Promise.all([step(), sleep(pauseMs)]);
      return count;
    };
    const megabytes = [];
    const [reindexes, written, , ...read] = await Promise.all([
      repeat(20_000, async () => expect(await revector(reindexing)).toMatchObject({ code: 0 })),
      repeat(100, () => writes[draw(writes.length) - 1]()),
      repeat(1_000, async () => {
        const [, bytes] = /^revector_resident_memory_bytes (\d+)/m.exec(await ask(url, "GET", "/metrics"));
        megabytes.push(Math.round(bytes / 2 ** 20));
      }),
      ...Array.from({ length: CLIENTS }, () => repeat(20, () => reads[draw(reads.length) - 1]())),
    ]);

    const fifths = [0, 1, 2, 3, 4].map((n) =>
      median(megabytes.slice((n * megabytes.length) / 5, ((n + 1) * megabytes.length) / 5)),
    );
    console.log(
      `${store.name}: ${read.reduce((a, b) => a + b)} reads, ${written} writes, ${reindexes} reindexes; MiB by fifth: ${fifths}`,
    );
    expect(fifths[4]).toBeLessThan(1.15 * fifths[1]);
  },
);
