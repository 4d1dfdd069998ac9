import { hasCode, RevectorError } from "../../plugin/common/errors.js";
import { Table } from "../../plugin/generation/table.js";
import { sharesSecret } from "../../plugin/journal/reader.js";
import { FORMAT, type Manifest } from "../../plugin/stores/contract/manifest.js";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";
import {
  currentManifest,
  type GenerationDraft,
  type Publisher,
  requirePointer,
  SECRET,
  type Store,
} from "../../plugin/stores/contract/store.js";
import { withSnapshot, withStore } from "../../plugin/stores/open.js";
import { scrubbedCopy } from "./scrub.js";
import { prepareSwitch } from "./switch.js";

export interface LockedStore {
  store: Store;
  publisher: Publisher;
}

/** Runs a job as the only process that may change the store's generations. */
export async function whileLocked<Value>(store: Store, job: (locked: LockedStore) => Promise<Value>): Promise<Value> {
  const publisher = await store.lock();
  try {
    return await job({ store, publisher });
  } finally {
    await publisher.release();
  }
}

export function withLock<Value>(settings: StoreSettings, job: (locked: LockedStore) => Promise<Value>): Promise<Value> {
  return withStore(settings, (store) => whileLocked(store, job));
}

interface PublishOptions {
  current?: Manifest;
  /** The authors who were erased since `current` was built. */
  erased: ReadonlySet<string>;
  signal?: AbortSignal;
  /** The last step before the pointer moves. */
  beforeSwitch?(): Promise<void>;
}

/** The generation to keep for a rollback: the current one, or a copy without its erased users, or none if it cannot serve. */
async function rollbackTarget(
  { store, publisher }: LockedStore,
  fresh: string,
  { current, erased, signal }: PublishOptions,
): Promise<string | undefined> {
  // One that is still of an earlier format was too damaged to migrate.
  if (!current || current.format < FORMAT || !(await sharesSecret(store.journal, current))) return undefined;
  if (erased.size === 0) return current.id;
  try {
    return await withSnapshot(store, current.id, (old) =>
      withSnapshot(store, fresh, async (snapshot) => {
        const copy = await scrubbedCopy(old, snapshot, erased);
        if (copy) await publisher.stage(copy, signal);
        return (copy ?? old).manifest.id;
      }),
    );
  } catch (error) {
    if (hasCode(error, "damaged")) return undefined;
    throw error;
  }
}

// Declared as a table because `scrubbedCopy` refuses a generation with one that is not.
const SECRET_TABLE = new Table(SECRET, "no user data");

/** Writes a generation, with a copy of the journal's secret. */
export async function stageGeneration(
  { store, publisher }: LockedStore,
  draft: GenerationDraft,
  signal?: AbortSignal,
): Promise<void> {
  const secret = Buffer.from(await store.journal.secret());
  await publisher.stage({ ...draft, tables: { ...draft.tables, [SECRET_TABLE.name]: [[SECRET, secret]] } }, signal);
}

export async function publish(locked: LockedStore, draft: GenerationDraft, options: PublishOptions): Promise<void> {
  const { id } = draft.manifest;
  await stageGeneration(locked, draft, options.signal);
  const previous = await rollbackTarget(locked, id, options);
  options.signal?.throwIfAborted();
  await options.beforeSwitch?.();
  await prepareSwitch(locked.store, id);
  await locked.publisher.activate({ current: id, previous });
}

/** Serves the previous generation again. The one that it replaces is kept, so a second rollback undoes the first. */
export async function rollback(settings: StoreSettings = {}): Promise<Manifest> {
  // Taking the lock would create the store, which a mistyped path should not.
  await withStore(settings, requirePointer);
  return withLock(settings, async ({ store, publisher }) => {
    const pointer = await store.pointer();
    if (!pointer?.previous) throw new RevectorError("refused", "There is no earlier generation to roll back to.");
    await prepareSwitch(store, pointer.previous);
    await publisher.activate({ current: pointer.previous, previous: pointer.current });
    return (await currentManifest(store)) as Manifest;
  });
}
