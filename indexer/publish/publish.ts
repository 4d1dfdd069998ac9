import { hasCode, RevectorError } from "../../plugin/common/errors.js";
import { FORMAT, type Manifest } from "../../plugin/stores/contract/manifest.js";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";
import {
  currentManifest,
  type GenerationDraft,
  type Publisher,
  requirePointer,
  type Store,
} from "../../plugin/stores/contract/store.js";
import { withSnapshot, withStore } from "../../plugin/stores/open.js";
import { scrubbedCopy } from "./scrub.js";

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

export interface Succession {
  current?: Manifest;
  /** The authors who were erased since `current` was built. */
  erased: ReadonlySet<string>;
  signal?: AbortSignal;
}

/** The generation to keep for a rollback: the current one, or a copy without its erased users, or none if it is damaged. */
async function rollbackTarget(
  { store, publisher }: LockedStore,
  fresh: string,
  { current, erased, signal }: Succession,
): Promise<string | undefined> {
  // One that is still of an earlier format was too damaged to migrate.
  if (current && current.format < FORMAT) return undefined;
  if (!current || erased.size === 0) return current?.id;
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

export async function publish(locked: LockedStore, draft: GenerationDraft, succession: Succession): Promise<void> {
  const { id } = draft.manifest;
  await locked.publisher.stage(draft, succession.signal);
  const previous = await rollbackTarget(locked, id, succession);
  succession.signal?.throwIfAborted();
  await locked.publisher.activate({ current: id, previous });
}

/** Serves the previous generation again. The one that it replaces is kept, so a second rollback undoes the first. */
export async function rollback(settings: StoreSettings = {}): Promise<Manifest> {
  // Taking the lock would create the store, which a mistyped path should not.
  await withStore(settings, requirePointer);
  return withLock(settings, async ({ store, publisher }) => {
    const pointer = await store.pointer();
    if (!pointer?.previous) throw new RevectorError("refused", "There is no earlier generation to roll back to.");
    await publisher.activate({ current: pointer.previous, previous: pointer.current });
    return (await currentManifest(store)) as Manifest;
  });
}
