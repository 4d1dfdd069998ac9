import type { Answer } from "../plugin/api/answers.js";
import { Served } from "../plugin/live/served.js";
import type { LiveView } from "../plugin/live/view.js";
import { withStore } from "../plugin/stores/open.js";
import type { StoreSettings } from "../plugin/stores/settings.js";
import { nothingPublished, statusOf } from "../plugin/stores/status.js";
import type { Store } from "../plugin/stores/store.js";

/** Runs a long job on the store as it stands now: one generation, and the live writes so far. */
export function withCurrentView<Value>(
  settings: StoreSettings,
  job: (view: LiveView, store: Store) => Promise<Value>,
): Promise<Value> {
  return withStore(settings, async (store) => {
    const pointer = await store.pointer();
    if (!pointer) throw nothingPublished(store);
    const served = await Served.open(store, pointer.current);
    try {
      return await job(served.view, store);
    } finally {
      await served.release();
    }
  });
}

/** The store's status, once its current generation has passed its checksums. */
export function checkedStatus(settings: StoreSettings): Promise<Answer<"status">> {
  return withCurrentView(settings, async ({ generation: { snapshot, manifest } }, store) => {
    await snapshot.verify?.();
    return { ...(await statusOf(store, manifest)), generation: manifest.id };
  });
}
