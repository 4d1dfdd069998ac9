import { readChanges } from "../../plugin/journal/reader.js";
import { OpenGeneration } from "../../plugin/serving/open-generation.js";
import type { Journal, Store } from "../../plugin/stores/contract/store.js";
import { withSnapshot } from "../../plugin/stores/open.js";
import { mirrorOnce } from "../../plugin/vectors/mirror.js";

async function hasWritesAfter(journal: Journal, cursor: number): Promise<boolean> {
  for await (const changes of readChanges(journal, cursor)) {
    if (changes.some(({ kind }) => kind !== "checkpoint")) return true;
  }
  return false;
}

/**
 * Brings the readable indexes of a generation up to date before it becomes current. Otherwise a review that was
 * deleted while it was being built would be readable again, until some server had switched to it.
 */
export function prepareSwitch(store: Store, id: string): Promise<void> {
  return withSnapshot(store, id, async ({ readable, manifest }) => {
    if (!readable || !(await hasWritesAfter(store.journal, manifest.journalCursor))) return;
    const opened = await OpenGeneration.open(store, id);
    try {
      await mirrorOnce(opened.view, readable);
    } finally {
      await opened.release();
    }
  });
}
