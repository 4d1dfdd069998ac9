import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { BIN, revector, startServer, toFlags } from "../support/cli.js";
import { storesUnderTest } from "../support/stores.js";
import { ask, shopFlags } from "./traffic.js";

/** Each round kills a server and a reindex. */
const ROUNDS = Number(process.env.DRILL_ROUNDS ?? 50);
const WRITES_PER_ROUND = 150;

test.each(storesUnderTest)(
  "kill -9 loses no acknowledged write and never stops the $name store serving",
  async (store) => {
    const flags = toFlags(store.fresh());
    const reindexing = ["reindex", ...shopFlags(2_000), ...flags];
    const random = seededRandom(1);
    const started = performance.now();
    expect((await revector(reindexing)).code).toBe(0);
    const reindexMs = performance.now() - started;
    /** Whether each user should be known. One whose last write got no answer may be either, and is left out. */
    const acknowledged = new Map();
    const generations = new Set();
    let interrupted = 0;

    async function write(url, round) {
      for (let n = 0; n < WRITES_PER_ROUND; n++) {
        const user = `writer-${round}-${n}`;
        await ask(url, "POST", "/v1/reviews", {
          reviews: [{ user, item: `product-${1 + (n % 50)}`, rating: 4, text: "Fine" }],
        });
        acknowledged.set(user, true);
        await sleep((2 * random() * reindexMs) / WRITES_PER_ROUND);
        // Only in later rounds: after an erasure, a reindex on Elasticsearch spends most of its time waiting to purge.
        if (n % 20 !== 9 || round < 0.7 * ROUNDS) continue;
        acknowledged.delete(user);
        await ask(url, "DELETE", `/v1/users/${user}`);
        acknowledged.set(user, false);
      }
    }

    async function serveAndCheck() {
      const server = await startServer(["serve", ...flags]);
      const pairs = [...acknowledged.keys()].map((user) => ({ user, item: "product-1" }));
      const { predictions, generation } = await ask(server.url, "POST", "/v1/predictions", { pairs });
      expect(predictions.filter(({ user, known }) => known.user !== acknowledged.get(user))).toEqual([]);
      expect((await ask(server.url, "GET", "/v1/users/customer-1/recommendations")).items).toHaveLength(10);
      generations.add(generation);
      return server;
    }

    for (let round = 0; round < ROUNDS; round++) {
      const server = await serveAndCheck();
      const indexer = spawn(process.execPath, [BIN, ...reindexing], { stdio: ["ignore", "ignore", "pipe"] });
      const exited = once(indexer, "exit");
      // Its first word comes once it has the lock that the last one died with.
      await once(indexer.stderr, "data");
      const writing = write(server.url, round).catch((error) => expect(error.answered, error.message).toBeUndefined());
      await Promise.all([
        sleep(random() * reindexMs).then(() => server.stop("SIGKILL")),
        sleep(1.2 * random() * reindexMs).then(() => indexer.kill("SIGKILL")),
        writing,
      ]);
      const [code] = await exited;
      expect([null, 0]).toContain(code);
      if (code === null) interrupted++;
    }
    expect(await revector(reindexing)).toMatchObject({ code: 0 });
    await serveAndCheck();
    console.log(
      `${ROUNDS} servers and ${interrupted} reindexes killed, ${generations.size} generations, ${acknowledged.size} writes checked`,
    );
  },
);
