import type { Answer } from "../api/operations.js";
import { statusOf } from "../inspect/inspect.js";
import type { View } from "../live/view.js";
import type { StoreSettings } from "../stores/contract/settings.js";
import { requirePointer, type Store } from "../stores/contract/store.js";
import { withStore } from "../stores/open.js";
import { OpenGeneration } from "./open-generation.js";

/** Runs a long job on the store as it stands now: one generation, and the live writes so far. */
export function withCurrentView<Value>(
  settings: StoreSettings,
  job: (view: View, store: Store) => Promise<Value>,
): Promise<Value> {
  return withStore(settings, async (store) => {
    const served = await OpenGeneration.open(store, (await requirePointer(store)).current);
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
