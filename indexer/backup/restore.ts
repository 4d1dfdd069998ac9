// Adds a backup to a store. It never takes a write back: of two writes about one subject the later stays, and an erasure
// on either side removes what its user wrote before it on both. So it can be repeated, also after a kill.

import { inBatches } from "../../plugin/common/async.js";
import { RevectorError } from "../../plugin/common/errors.js";
import { isMark, markRestored, sharesSecret } from "../../plugin/journal/reader.js";
import { JOURNAL_PAGE, type Journal, type JournalEntry } from "../../plugin/stores/contract/journal.js";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";
import { currentManifest, type Store } from "../../plugin/stores/contract/store.js";
import { migrateBeforeReindex } from "../migrate/migrate.js";
import { withLock } from "../publish/publish.js";
import { Erasures, timeOf } from "./erasures.js";
import { type Backup, withBackup } from "./file.js";

export interface RestoreOptions extends StoreSettings {
  /** What `backup` wrote. */
  file: string;
  signal?: AbortSignal;
  onProgress?(message: string): void;
}

export interface RestoreResult {
  store: string;
  /** When the backup was made. */
  createdAt: string;
  /** The entries that were written. The store had the others already, or later ones, or an erasure of their user. */
  entries: number;
  /** Those of the backup that no erasure covers. */
  events: number;
  /** Whether the store has no generation that it can serve until a reindex. */
  needsReindex: boolean;
}

/** Users and reviews are hashed with the secret, so writes made under two secrets cannot be put together. */
async function adoptSecret({ journal, description }: Store, secret: string): Promise<void> {
  if ((await journal.secret()) === secret) return;
  for await (const { entries } of journal.read({ sequence: 0 })) {
    if (entries.some((entry) => !isMark(entry) && JSON.parse(entry.body).kind !== "checkpoint")) {
      const problem = `${description} has live writes of its own, and the backup is of another store`;
      throw new RevectorError("refused", `Not restored: ${problem}. Restore into an empty store, then reindex.`);
    }
  }
  for await (const { entries } of journal.read({ sequence: 0 })) await journal.remove(entries);
  await journal.setSecret(secret);
}

/** Writes the entries that the journal lacks, or holds an earlier write for. Resolves to how many they were. */
async function mergeEntries(journal: Journal, page: JournalEntry[]): Promise<number> {
  const latest = new Map(page.map((entry) => [entry.key, entry]));
  const entries = page.filter((entry) => latest.get(entry.key) === entry);
  const held = await journal.get(entries.map(({ key }) => key));
  const replacements = entries
    .map((entry, index) => ({ entry, over: held[index] }))
    .filter(({ entry, over }) => !over || (over.body !== entry.body && timeOf(over) <= timeOf(entry)));
  await journal.replace(replacements);
  return replacements.length;
}

async function merge(
  store: Store,
  backup: Backup,
  erasures: Erasures,
): Promise<Pick<RestoreResult, "entries" | "events">> {
  await erasures.noteJournal(store.journal);
  if (!erasures.isEmpty) for await (const { event } of backup.rows()) if (event) erasures.noteEvent(event);
  const counts = { entries: 0, events: 0 };
  for await (const rows of inBatches(backup.rows(), JOURNAL_PAGE)) {
    const entries = rows.flatMap(({ entry }) => (entry && !erasures.coversEntry(entry) ? entry : []));
    const events = rows.flatMap(({ event }) => (event && !erasures.coversEvent(event) ? event : []));
    counts.entries += await mergeEntries(store.journal, entries);
    await store.events.addMissing(events);
    counts.events += events.length;
  }
  return counts;
}

/** Checks the whole file before it changes anything. Servers may go on meanwhile. */
export function restore(options: RestoreOptions): Promise<RestoreResult> {
  return withBackup(options, async (backup) => {
    const erasures = new Erasures(backup.secret);
    for await (const { entry } of backup.rows()) if (entry) erasures.noteChange(JSON.parse(entry.body));
    return withLock(options, async (locked) => {
      const { store } = locked;
      await migrateBeforeReindex(locked, options);
      await adoptSecret(store, backup.secret);
      const counts = await merge(store, backup, erasures).finally(async () => {
        // Again, for the backup's erasures now have their sequences, and a server may have taken others meanwhile.
        await erasures.noteJournal(store.journal);
        await erasures.applyTo(store);
        await markRestored(store.journal);
      });
      const current = await currentManifest(store);
      const needsReindex = !current || !(await sharesSecret(store.journal, current));
      return { store: store.description, createdAt: backup.createdAt, ...counts, needsReindex };
    });
  });
}
