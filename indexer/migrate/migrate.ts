// Brings a store of an older format up to date: converts its journal, retrains each of its generations from the rows
// that it stores, and switches to them in one step. Each keeps its position in the journal, so live writes apply to it
// as before. Nothing is removed until after the switch, so a killed migration can be run again.

import { hasOldEntries, type Position, trustedCursor } from "../../plugin/journal/reader.js";
import { FORMAT, type Manifest } from "../../plugin/stores/contract/manifest.js";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";
import { currentManifest, requirePointer, type Store, unlessDamaged } from "../../plugin/stores/contract/store.js";
import { withStore } from "../../plugin/stores/open.js";
import { draftGeneration } from "../publish/draft.js";
import { type LockedStore, stageGeneration, whileLocked } from "../publish/publish.js";
import { type TrainingOptions, trainModels } from "../train/train.js";
import { rebuildCorpus } from "./corpus.js";
import type { OldManifest } from "./format-1.js";
import { convertJournal, removeOldEntries } from "./journal.js";

type Options = Pick<TrainingOptions, "threads" | "signal" | "onProgress">;
export interface MigrateOptions extends StoreSettings, Options {}

export interface MigrateResult {
  store: string;
  /** False if the store was up to date. */
  migrated: boolean;
  generation: Manifest;
}

/** Stages a generation in the current format, and resolves to its new id. */
async function migrateGeneration(
  locked: LockedStore,
  old: OldManifest,
  position: Position,
  { threads, signal, onProgress }: Options,
): Promise<string> {
  const { store } = locked;
  onProgress?.(`Migrating generation ${old.id} from format ${old.format} to ${FORMAT}`);
  const { corpus, notes } = await rebuildCorpus(store, old, position);
  // Format 1 stemmed every language as English, and rebuilt words are sure to match only under the same stemmer.
  const language = corpus.documents.rebuilt ? "en" : undefined;
  const options = { seed: old.seed, language, threads, signal, onProgress };
  const models = await trainModels(corpus, await store.journal.secret(), options);
  const draft = draftGeneration(corpus, models, { ...position, catalogueSize: old.counts.catalogue, notes });
  // The next reindex compares its input with this count, which the bags of words would falsify.
  draft.manifest.counts.documents = old.counts.documents;
  await stageGeneration(locked, draft, signal);
  return draft.manifest.id;
}

async function isOutdated(store: Store): Promise<boolean> {
  return ((await currentManifest(store))?.format ?? FORMAT) < FORMAT || hasOldEntries(store.journal);
}

/** It is opened, as a copy without erased users is not in the history. */
async function previousManifest(store: Store): Promise<Manifest | undefined> {
  const { previous } = await requirePointer(store);
  const snapshot = previous ? await store.open(previous, { anyFormat: true }).catch(unlessDamaged) : undefined;
  await snapshot?.close();
  return snapshot?.manifest;
}

async function migrateLocked(locked: LockedStore, options: Options): Promise<void> {
  const { journal } = locked.store;
  const served = await currentManifest(locked.store);
  if (!served || served.format === FORMAT) {
    // Either a migration was killed after its switch, or a copy of the old journal has been put back.
    const areConverted = served && (await trustedCursor(journal, served)) !== undefined;
    return removeOldEntries(journal, areConverted ? Number.POSITIVE_INFINITY : 0);
  }
  const earlier = await previousManifest(locked.store);
  const { positions, last } = await convertJournal(journal, earlier ? [served, earlier] : [served]);
  const migrated = (old: OldManifest): Promise<string> =>
    migrateGeneration(locked, old, positions.get(old) as Position, options);
  // The previous one goes first, so that its id sorts earlier. A damaged one is of no use to a rollback.
  const previous = earlier && (await migrated(earlier).catch(unlessDamaged));
  const current = await migrated(served);
  options.signal?.throwIfAborted();
  await locked.publisher.activate({ current, previous });
  options.onProgress?.("Removing the journal's old entries");
  await removeOldEntries(journal, last);
}

/** Of a store whose current generation is damaged, only the journal is migrated: the reindex replaces the rest. */
export async function migrateBeforeReindex(locked: LockedStore, options: Options): Promise<void> {
  if (!(await isOutdated(locked.store))) return;
  await migrateLocked(locked, options).catch(unlessDamaged);
}

/** Resolves to whether there was anything to do. An up-to-date store is only read. */
export async function migrateStore(store: Store, options: Options = {}): Promise<boolean> {
  options.signal?.throwIfAborted();
  if (!(await isOutdated(store))) return false;
  await whileLocked(store, (locked) => migrateLocked(locked, options));
  return true;
}

/** Turns a store that an earlier release wrote into the current format. It needs no export. */
export function migrate(options: MigrateOptions = {}): Promise<MigrateResult> {
  return withStore(options, async (store) => {
    await requirePointer(store);
    const migrated = await migrateStore(store, options);
    return { store: store.description, migrated, generation: (await currentManifest(store)) as Manifest };
  });
}
