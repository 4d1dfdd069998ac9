// Reads the journal as changes, and ties generations to it. A reindex writes a mark before it reads, and its generation
// names that mark. Only a journal that holds the mark holds the history that the generation was built from, so on any
// other the generation's cursor is ignored, and every entry applies.

import { hash, randomUUID } from "node:crypto";
import { mapYielding } from "../common/async.js";
import { RevectorError } from "../common/errors.js";
import { historyChanged, type Journal, type JournalCursor, type StoredEntry } from "../stores/contract/journal.js";
import type { Manifest } from "../stores/contract/manifest.js";
import { OVERRULED, type Recorded } from "./changes.js";

/** Where a generation stands in the journal. */
export type Position = Pick<Manifest, "journalCursor" | "journalMark">;

const MARK = "mark:";
const RESTORED = `${MARK}restored`;

/** Marks are entries that hold no change, and are valid only in the journal that they were written to. */
export function isMark({ key }: { key: string }): boolean {
  return key.startsWith(MARK);
}

async function secretHash(journal: Journal): Promise<string> {
  return hash("sha256", await journal.secret()).slice(0, 16);
}

/** The position after everything that the journal holds now. */
export async function markJournal(journal: Journal): Promise<Required<Position>> {
  const key = MARK + randomUUID();
  await journal.write([{ key, body: "{}" }]);
  const [stored] = await journal.get([key]);
  if (!stored) throw historyChanged();
  const { sequence } = stored;
  return { journalCursor: sequence, journalMark: { key, sequence, secretHash: await secretHash(journal) } };
}

/** Makes every server read the journal afresh. */
export function markRestored(journal: Journal): Promise<void> {
  return journal.write([{ key: RESTORED, body: "{}" }]);
}

/** A generation's cursor, or undefined if it is from another history. */
export async function trustedCursor(journal: Journal, position: Position): Promise<number | undefined> {
  const { journalMark: mark, journalCursor } = position;
  return mark && (await journal.get([mark.key]))[0]?.sequence === mark.sequence ? journalCursor : undefined;
}

/** Whether a generation's users are hashed with the journal's secret. If not, no erasure finds their reviews. */
export async function sharesSecret(journal: Journal, { journalMark }: Position): Promise<boolean> {
  return !journalMark || journalMark.secretHash === (await secretHash(journal));
}

function changesOf(entries: StoredEntry[]): Promise<Recorded[]> {
  const changes = entries.filter((entry) => !isMark(entry));
  return mapYielding(changes, ({ body, sequence }) => ({ ...JSON.parse(body), sequence }));
}

/** The changes after a sequence number, oldest first, a page at a time. */
export async function* readChanges(journal: Journal, after = 0): AsyncIterable<Recorded[]> {
  for await (const { entries } of journal.read({ sequence: after })) yield changesOf(entries);
}

/** Entries of an earlier format, which have no nonce, always come first. */
export async function hasOldEntries(journal: Journal): Promise<boolean> {
  for await (const [first] of readChanges(journal)) if (first) return !first.nonce;
  return false;
}

export async function requireCurrentEntries(journal: Journal): Promise<void> {
  if (!(await hasOldEntries(journal))) return;
  throw new RevectorError("outdated", "The journal of live writes is from an earlier Revector. Run revector migrate.");
}

/**
 * A generation of another history, as after a restore, gets the whole journal applied to it. These are the nonces of
 * the writes to leave out then, because an export has overruled them.
 */
async function overruledWrites(journal: Journal): Promise<Set<string>> {
  const nonces = new Set<string>();
  for await (const changes of readChanges(journal)) {
    for (const change of changes) {
      if (change.kind !== "checkpoint" || !change.part.startsWith(OVERRULED)) continue;
      for (const nonce in change.values) nonces.add(nonce);
    }
  }
  return nonces;
}

/** Follows the journal, giving each change once. */
export class JournalReader {
  private position: JournalCursor;
  /** The entries past the cursor that have been given. */
  private readonly seen = new Set<number>();
  private isFollowing = false;

  constructor(
    private readonly journal: Journal,
    sequence: number,
    private readonly overruled: ReadonlySet<string> = new Set(),
  ) {
    this.position = { sequence };
  }

  /** A reader of the changes that a generation does not hold. */
  static async after(journal: Journal, manifest: Manifest): Promise<JournalReader> {
    const cursor = await trustedCursor(journal, manifest);
    if (cursor !== undefined) return new JournalReader(journal, cursor);
    await requireCurrentEntries(journal);
    if (await sharesSecret(journal, manifest)) return new JournalReader(journal, 0, await overruledWrites(journal));
    const message = `Generation ${manifest.id} lacks the erasures of the backup restored since. Run revector reindex.`;
    throw new RevectorError("not-ready", message);
  }

  /**
   * Hands `apply` the changes since the last call, a page at a time. A page on which it fails is handed over again by
   * the next call. Fails with `gone` once what was applied is no longer the journal's history.
   */
  async next(apply: (changes: Recorded[]) => Promise<void> | void): Promise<void> {
    for await (const { entries, cursor } of this.journal.read(this.position)) {
      const fresh = entries.filter(({ sequence }) => !this.seen.has(sequence));
      if (this.isFollowing && fresh.some(({ key }) => key === RESTORED)) throw historyChanged();
      // A migration that was killed can leave entries of format 1, which have no nonce.
      const changes = (await changesOf(fresh)).filter(({ nonce }) => nonce && !this.overruled.has(nonce));
      if (changes.length > 0) await apply(changes);
      this.position = cursor;
      for (const { sequence } of fresh) this.seen.add(sequence);
      for (const sequence of this.seen) if (sequence <= cursor.sequence) this.seen.delete(sequence);
    }
    this.isFollowing = true;
  }
}
