import { AsyncLocalStorage } from "node:async_hooks";
import { reindex } from "../../indexer/reindex.js";
import { Workers } from "../../indexer/workers/pool.js";
import { Engine } from "../../plugin/engine.js";
import { atEnd, storesUnderTest } from "./stores.js";

// Starting a thread costs as much as training on a few rows, so the reindexes of a test file share their threads.
const sharedWorkers = new Workers();
const isSharing = new AsyncLocalStorage();
const { run } = Workers.prototype;
Workers.prototype.run = function (task, input) {
  return run.call(isSharing.getStore() ? sharedWorkers : this, task, input);
};
atEnd(() => sharedWorkers.close());

/**
 * Publishes rows (`{ reviews, items, documents }`, each any iterable) with any other reindex options. With `threads` or
 * a `signal`, it starts threads of its own.
 */
export function publishRows(settings, rows) {
  return isSharing.run(!rows.threads && !rows.signal, () => reindex({ ...settings, ...rows }));
}

/** An engine that is closed after the file's tests. */
export async function openEngine(settings, migrate?) {
  const engine = await Engine.open(settings, migrate);
  atEnd(() => engine.close());
  return engine;
}

/** Rows in, open engine out. `store` is one of `storesUnderTest`. */
export async function openShop(rows, store = storesUnderTest[0]) {
  const settings = store.fresh();
  const result = await publishRows(settings, rows);
  const engine = await openEngine(settings);
  const republish = async (next = rows) => {
    const again = await publishRows(settings, next);
    await engine.refresh();
    return again;
  };
  return { engine, settings, result, republish };
}
