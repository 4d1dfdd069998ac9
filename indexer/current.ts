import { Served } from "../plugin/live/served.js";
import type { LiveView } from "../plugin/live/view.js";
import { withStore } from "../plugin/stores/open.js";
import type { StoreSettings } from "../plugin/stores/settings.js";
import { nothingPublished } from "../plugin/stores/status.js";

/** Runs a long job on the store as it stands now: one generation, and the live writes so far. */
export function withCurrentView<Value>(
  settings: StoreSettings,
  job: (view: LiveView) => Promise<Value>,
): Promise<Value> {
  return withStore(settings, async (store) => {
    const pointer = await store.pointer();
    if (!pointer) throw nothingPublished(store);
    const served = await Served.open(store, pointer.current);
    try {
      return await job(served.view);
    } finally {
      await served.release();
    }
  });
}
