// Copies all that a reindex cannot rebuild into one file. It only reads the store, so servers go on as they are.

import { isMark, requireCurrentEntries } from "../../plugin/journal/reader.js";
import type { JournalEntry } from "../../plugin/stores/contract/journal.js";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";
import { nothingPublished, type Store } from "../../plugin/stores/contract/store.js";
import { withStore } from "../../plugin/stores/open.js";
import { checkpointEntries } from "../live/live-writes.js";
import { type BackupRow, writeBackup } from "./file.js";

export interface BackupOptions extends StoreSettings {
  /** The file to write. One of that name is replaced once the new one is whole. */
  out: string;
  signal?: AbortSignal;
}

export interface BackupResult {
  store: string;
  file: string;
  /** Entries of the journal. */
  entries: number;
  events: number;
}

function toRow({ key, owner, body }: JournalEntry): BackupRow {
  return { entry: { key, owner, body } };
}

/** A store that was restored into, and not reindexed yet, has entries without a generation. */
async function isEmpty(store: Store): Promise<boolean> {
  if (await store.pointer()) return false;
  for await (const { entries } of store.journal.read({ sequence: 0 })) if (entries.length > 0) return false;
  return true;
}

/** Writes a file that `restore` takes into a store of either kind. It holds every write acknowledged before the call. */
export function backup(options: BackupOptions): Promise<BackupResult> {
  return withStore(options, async (store) => {
    if (await isEmpty(store)) throw nothingPublished(store);
    const { journal } = store;
    await requireCurrentEntries(journal);
    const header = { createdAt: new Date().toISOString(), secret: await journal.secret() };
    const checkpoint = await checkpointEntries(store);
    const result = { store: store.description, file: options.out, entries: checkpoint.length, events: 0 };
    async function* rows(): AsyncIterable<BackupRow[]> {
      // Events go first: if a user is erased meanwhile, the file then holds that erasure too.
      for await (const events of store.events.scan()) {
        result.events += events.length;
        yield events.map((event) => ({ event }));
      }
      for await (const { entries } of journal.read({ sequence: 0 })) {
        const page = entries.filter((entry) => !isMark(entry)).map(toRow);
        result.entries += page.length;
        yield page;
      }
      yield checkpoint.map(toRow);
    }
    await writeBackup(options.out, header, rows(), options.signal);
    return result;
  });
}
