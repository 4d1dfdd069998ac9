import { RevectorError } from "../../common/errors.js";
import { HISTORY_LENGTH, type Pointer, type Publisher } from "../contract/store.js";
import { sqlite } from "./addons.js";
import { codeOf, damaged, explained } from "./failures.js";
import { createPrivately, readChecksummed, writeChecksummed } from "./files.js";
import type { DataDirectory, Published } from "./layout.js";
import { EmbeddedSnapshot } from "./snapshot.js";
import { stage } from "./stage.js";

export async function lockForPublishing(directory: DataDirectory): Promise<Publisher> {
  const lock = takeLock(directory);
  const whileLocked = async (work: () => Promise<void>): Promise<void> => {
    if (!lock.open) throw new RevectorError("locked", `The lock on ${directory.path} has been released.`);
    await work().catch((error) => Promise.reject(explained(error, directory.path)));
  };
  try {
    // The draft of a killed reindex may be what fills the disk. Without a pointer, nothing tells drafts from the rest.
    const published = await readChecksummed<Published>(directory.pointer);
    if (published) await directory.removeAllBut(published.pointer);
  } catch (error) {
    lock.close();
    throw error;
  }
  /** The generations that this publisher has written and read back. */
  const verified = new Set<string>();
  return {
    stage: async (draft, signal) => {
      await whileLocked(() => stage(directory, draft, signal));
      verified.add(draft.manifest.id);
    },
    activate: (pointer) => whileLocked(() => activate(directory, pointer, verified.has(pointer.current))),
    release: async () => void lock.close(),
  };
}

/** An open SQLite transaction holds a lock of the operating system, which ends with its process. */
function takeLock(directory: DataDirectory): { open: boolean; close(): void } {
  const Sqlite = sqlite();
  createPrivately(directory.lock.path);
  const lock = new Sqlite(directory.lock.path, { timeout: 0 });
  try {
    return lock.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
  } catch (error) {
    lock.close();
    if (codeOf(error) === "SQLITE_NOTADB") throw damaged(directory.lock, "should be empty");
    if (codeOf(error) !== "SQLITE_BUSY") throw error;
    const message = `Another reindex or rollback is running on ${directory.path}. Try again when it ends.`;
    throw new RevectorError("locked", message);
  }
}

async function activate(directory: DataDirectory, pointer: Pointer, isVerified: boolean): Promise<void> {
  const snapshot = await EmbeddedSnapshot.open(directory, pointer.current);
  try {
    if (!isVerified) await snapshot.verify();
  } finally {
    await snapshot.close();
  }
  const earlier = (await readChecksummed<Published>(directory.pointer))?.history ?? [];
  const history = [snapshot.manifest, ...earlier.filter(({ id }) => id !== pointer.current)]
    .sort((a, b) => (a.id < b.id ? 1 : -1))
    .slice(0, HISTORY_LENGTH);
  await writeChecksummed(directory.pointer.path, { pointer, history } satisfies Published);
  await directory.removeAllBut(pointer);
}
