import { randomBytes } from "node:crypto";
import { RevectorError } from "../../common/errors.js";

export interface JournalEntry {
  /** A later entry with the same key replaces this one. At most 128 ASCII characters. */
  key: string;
  /** Groups entries for `forget`. */
  owner?: string;
  /** JSON. */
  body: string;
}

export interface StoredEntry extends JournalEntry {
  /** Ascends in the order of writing. */
  sequence: number;
  /** On Elasticsearch, the primary term that gave out `sequence`. */
  term?: number;
}

/** An entry to write only if its key still has the entry `over`, or still has none. */
export interface Replacement {
  entry: JournalEntry;
  over?: StoredEntry;
}

/** How far a reader has come. Only `sequence` is given at the start; the store adds what tells its history from others. */
export interface JournalCursor {
  sequence: number;
  history?: string;
  term?: number;
}

export interface JournalPage {
  entries: StoredEntry[];
  /** Reading on from here misses nothing, but may repeat entries. */
  cursor: JournalCursor;
}

export const JOURNAL_PAGE = 1_000;

/** The live writes, which outlast generations. */
export interface Journal {
  /** The key of the hashes that stand for users. It is made once, by whichever process asks first. */
  secret(): Promise<string>;
  setSecret(secret: string): Promise<void>;
  /** Resolves once the entries are durable and `read` returns them. */
  write(entries: readonly JournalEntry[]): Promise<void>;
  /** As `write`, but leaves out those whose key another writer has changed meanwhile. Each key is given once. */
  replace(replacements: readonly Replacement[]): Promise<void>;
  /**
   * The entries after a cursor, oldest first. Fails with `gone` if what was read up to the cursor may no longer be what
   * the journal holds: it was restored or removed, or a failover has given out its numbers again.
   */
  read(cursor: JournalCursor): AsyncIterable<JournalPage>;
  get(keys: readonly string[]): Promise<(StoredEntry | undefined)[]>;
  /** Removes those of the entries that have not been replaced since they were read. */
  remove(entries: readonly StoredEntry[]): Promise<void>;
  /** Removes every entry of an owner. */
  forget(owner: string): Promise<void>;
  /** Destroys the freed storage of replaced and removed entries. */
  purge(): Promise<void>;
}

export function historyChanged(): RevectorError {
  return new RevectorError(
    "gone",
    "The journal of live writes was restored, removed or failed over while it was read.",
  );
}

export function randomSecret(): string {
  return randomBytes(32).toString("hex");
}
