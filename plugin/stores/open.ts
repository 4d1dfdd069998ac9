import { DEFAULT_DATA_DIR, type StoreSettings } from "./contract/settings.js";
import type { Snapshot, Store } from "./contract/store.js";

/** Each store is imported only when asked for, so that neither pays for the other's libraries. */
export async function openStore(settings: StoreSettings): Promise<Store> {
  if (settings.elasticsearch || settings.cloudId) {
    const { openElasticsearchStore } = await import("./elasticsearch/store.js");
    return openElasticsearchStore(settings);
  }
  const { openEmbeddedStore } = await import("./embedded/store.js");
  return openEmbeddedStore(settings.dataDir ?? DEFAULT_DATA_DIR);
}

/** Opens a store for the length of one job. */
export async function withStore<Value>(settings: StoreSettings, job: (store: Store) => Promise<Value>): Promise<Value> {
  const store = await openStore(settings);
  try {
    return await job(store);
  } finally {
    await store.close();
  }
}

export async function withSnapshot<Value>(
  store: Store,
  id: string,
  job: (snapshot: Snapshot) => Promise<Value>,
): Promise<Value> {
  const snapshot = await store.open(id);
  try {
    return await job(snapshot);
  } finally {
    await snapshot.close();
  }
}
