// Brings a store of an older format up to date by retraining each of its generations from the rows that it stores.
// The new ones keep their place in the journal, so live writes apply to them as before. Until the last step, which
// switches the pointer, the store is as it was.

import { hasCode } from "../../plugin/common/errors.js";
import { readChanges } from "../../plugin/journal/reader.js";
import { FORMAT, type Manifest } from "../../plugin/stores/contract/manifest.js";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";
import { currentManifest, type Journal, requirePointer, type Store } from "../../plugin/stores/contract/store.js";
import { withStore } from "../../plugin/stores/open.js";
import { draftGeneration } from "../publish/draft.js";
import { type LockedStore, whileLocked } from "../publish/publish.js";
import { type TrainingOptions, trainModels } from "../train/train.js";
import { type Rebuilt, rebuildCorpus } from "./corpus.js";

type Options = Pick<TrainingOptions, "threads" | "signal" | "onProgress">;
export interface MigrateOptions extends StoreSettings, Options {}

export interface MigrateResult {
  store: string;
  /** False if the store was up to date. */
  migrated: boolean;
  generation: Manifest;
}

async function erasedSince(journal: Journal, cursor: number): Promise<Set<string>> {
  const authors = new Set<string>();
  for await (const changes of readChanges(journal, cursor)) {
    for (const change of changes) if (change.kind === "erasure") authors.add(change.author);
  }
  return authors;
}

/** Undefined for a generation that is up to date. */
async function rebuild(store: Store, id: string, options: Options): Promise<(Rebuilt & { old: Manifest }) | undefined> {
  const snapshot = await store.open(id, { anyFormat: true });
  try {
    const old = snapshot.manifest;
    if (old.format === FORMAT) return undefined;
    options.onProgress?.(`Migrating generation ${id} from format ${old.format} to ${FORMAT}`);
    return { old, ...(await rebuildCorpus(snapshot, await erasedSince(store.journal, old.journalCursor))) };
  } finally {
    await snapshot.close();
  }
}

/** Stages a generation in the current format, unless it has that already. Resolves to the id of the one to serve. */
async function migrateGeneration({ store, publisher }: LockedStore, id: string, options: Options): Promise<string> {
  const { threads, signal, onProgress } = options;
  const rebuilt = await rebuild(store, id, options);
  if (!rebuilt) return id;
  const { old, corpus, notes } = rebuilt;
  const { seed, journalCursor, counts } = old;
  const models = await trainModels(corpus, await store.journal.secret(), { seed, threads, signal, onProgress });
  const draft = draftGeneration(corpus, models, {
    journalCursor,
    catalogueSize: counts.catalogue,
    notes,
  });
  // The next reindex compares its input with this count, which the bags of words would falsify.
  draft.manifest.counts.documents = counts.documents;
  await publisher.stage(draft, signal);
  return draft.manifest.id;
}

function unlessDamaged(error: unknown): undefined {
  if (!hasCode(error, "damaged") && !hasCode(error, "gone")) throw error;
}

async function isOutdated(store: Store): Promise<boolean> {
  const { current, previous } = (await store.pointer()) ?? {};
  return (await store.history()).some(({ id, format }) => format < FORMAT && (id === current || id === previous));
}

async function migrateLocked(locked: LockedStore, options: Options): Promise<boolean> {
  if (!(await isOutdated(locked.store))) return false;
  const pointer = await requirePointer(locked.store);
  // The previous one goes first, so that its id sorts earlier. A damaged one is of no use to a rollback.
  const previous =
    pointer.previous && (await migrateGeneration(locked, pointer.previous, options).catch(unlessDamaged));
  const current = await migrateGeneration(locked, pointer.current, options);
  options.signal?.throwIfAborted();
  await locked.publisher.activate({ current, previous });
  return true;
}

/** A damaged generation is left as it is, since a reindex is what mends it. */
export async function migrateBeforeReindex(locked: LockedStore, options: Options): Promise<void> {
  await migrateLocked(locked, options).catch(unlessDamaged);
}

/** Resolves to whether there was anything to do. An up-to-date store is only read. */
export async function migrateStore(store: Store, options: Options = {}): Promise<boolean> {
  options.signal?.throwIfAborted();
  return (await isOutdated(store)) && whileLocked(store, (locked) => migrateLocked(locked, options));
}

/** Turns a store that an earlier release wrote into the current format. It needs no export. */
export function migrate(options: MigrateOptions = {}): Promise<MigrateResult> {
  return withStore(options, async (store) => {
    await requirePointer(store);
    const migrated = await migrateStore(store, options);
    return { store: store.description, migrated, generation: (await currentManifest(store)) as Manifest };
  });
}
