// Converts a format 1 journal, whose keys and review ids were plain hashes. Each entry is first written again in its
// new form, and the old ones go only after the switch to the migrated generations, so a killed migration can start over.

import { markJournal, type Position } from "../../plugin/journal/reader.js";
import type { Journal, JournalEntry } from "../../plugin/stores/contract/journal.js";
import { convertEntry } from "../live/format-1.js";
import { isOldEntry, type OldManifest } from "./format-1.js";

export interface Conversion {
  /** For each generation, the position among the converted entries that it had among the old ones. */
  positions: Map<OldManifest, Position>;
  /** The sequence of the last old entry. */
  last: number;
}

/** `generations` starts with the current one. */
export async function convertJournal(journal: Journal, generations: OldManifest[]): Promise<Conversion> {
  const [secret, [current]] = [await journal.secret(), generations];
  const positions = new Map<OldManifest, Position>();
  const pending = (): OldManifest[] => generations.filter((generation) => !positions.has(generation));
  let last = 0;
  for await (const { entries } of journal.read({ sequence: 0 })) {
    const converted: JournalEntry[] = [];
    for (const { sequence, body } of entries.filter(isOldEntry)) {
      for (const generation of pending()) {
        // An entry that is younger than the generation is not in it, even if a restored journal gave it a low number.
        if (sequence <= generation.journalCursor && JSON.parse(body).at <= Date.parse(generation.createdAt)) continue;
        await journal.write(converted.splice(0));
        positions.set(generation, await markJournal(journal));
      }
      const entry = convertEntry(secret, body, !positions.has(current), current.catalogueTime);
      if (entry) converted.push(entry);
      last = sequence;
    }
    await journal.write(converted);
  }
  for (const generation of pending()) {
    // Without old entries, nothing tells which of the others it holds.
    positions.set(generation, { ...(await markJournal(journal)), ...(last === 0 && { journalCursor: 0 }) });
  }
  return { positions, last };
}

/** Those after `last`, such as an old server's writes during the migration, are converted first. */
export async function removeOldEntries(journal: Journal, last: number): Promise<void> {
  const secret = await journal.secret();
  let hasErasures = false;
  for await (const { entries } of journal.read({ sequence: 0 })) {
    const old = entries.filter(isOldEntry);
    await journal.write(
      old.flatMap(({ sequence, body }) => (sequence > last && convertEntry(secret, body, false)) || []),
    );
    await journal.remove(old);
    hasErasures ||= old.some(({ body }) => JSON.parse(body).kind === "erasure");
  }
  // A plain hash in freed storage would still confirm what an erased user had reviewed.
  if (hasErasures) await journal.purge();
}
