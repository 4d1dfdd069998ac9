import { reindex } from "../../indexer/reindex.js";
import { Engine } from "../../plugin/engine.js";
import { atEnd, storesUnderTest } from "./stores.js";

/** Publishes rows (`{ reviews, items, documents }`, each any iterable) with any other reindex options. */
export function publishRows(settings, rows) {
  return reindex({ ...settings, ...rows });
}

/** An engine that is closed after the file's tests. */
export async function openEngine(settings) {
  const engine = await Engine.open(settings);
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
