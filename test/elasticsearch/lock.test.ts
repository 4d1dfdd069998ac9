import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { builtFile } from "../../plugin/common/built.js";
import { draft, failure, opened, publish } from "../stores/drafts.js";
import { atEnd, indexesOf } from "../support/stores.js";
import { fresh, onElasticsearch, proxy } from "./cluster.js";

/** Another process, which takes the lock, begins to write generation g2, and then never leaves a loop. */
async function busyIndexer(settings) {
  const script = `
    import { writeSync } from "node:fs";
    import { openElasticsearchStore } from ${JSON.stringify(builtFile("plugin/stores/elasticsearch/store.js"))};
    const publisher = await (await openElasticsearchStore(${JSON.stringify(settings)})).lock();
    function* stuck() {
      writeSync(1, "busy");
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    }
    await publisher.stage({ ...${JSON.stringify(draft("g2"))}, tables: { notes: stuck() } });`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  atEnd(() => child.kill("SIGKILL"));
  await once(child.stdout, "data");
  return child;
}

onElasticsearch("the lock on Elasticsearch", () => {
  test("stays with a busy indexer, and passes to the next once that is killed", async () => {
    const settings = fresh();
    const store = await opened(settings);
    await publish(store, draft("g1"));
    const child = await busyIndexer(settings);
    await expect(store.lock()).rejects.toMatchObject(failure("locked", /Another reindex/));

    child.kill("SIGKILL");
    await once(child, "exit");
    expect(await store.pointer()).toEqual({ current: "g1" });
    expect(await indexesOf(`${settings.indexPrefix}.*.g2`)).toHaveLength(5);
    await publish(store, draft("g3"));
    expect(await store.pointer()).toEqual({ current: "g3", previous: "g1" });
    expect(await indexesOf(`${settings.indexPrefix}.*.g2`)).toEqual([]);
  });

  test("goes to one of several that ask at once", async () => {
    const settings = fresh();
    const stores = await Promise.all([1, 2, 3].map(() => opened(settings)));
    const outcomes = await Promise.allSettled(stores.map((store) => store.lock()));
    expect(outcomes.map(({ reason }) => reason?.code ?? "held").sort()).toEqual(["held", "locked", "locked"]);
    for (const { value } of outcomes) await value?.release();
  });

  test("a holder that is cut off at the very moment of its switch cannot make it later", async () => {
    const settings = fresh();
    const front = await proxy();
    const publisher = await (await opened({ ...settings, elasticsearch: front.url })).lock();
    await publisher.stage(draft("g1"));

    const store = await opened(settings);
    let takeover: Promise<unknown>;
    front.meddle = async (request, pass) => {
      if (request.path.startsWith("/_aliases")) takeover ??= store.lock();
      await takeover;
      return pass(request);
    };
    await expect(publisher.activate({ current: "g1" })).rejects.toMatchObject(failure("locked", /no longer holds/));
    await publisher.release();
    expect(await store.pointer()).toBeUndefined();
    await expect(store.lock()).rejects.toMatchObject(failure("locked"));
    await (await takeover).release();
  });
});
