// What the last reindex saw in its exports, as far as live writes need it: maps of keyed digests. They are kept in the
// journal and not in a generation, so a rollback leaves them alone and a backup carries them.

import type { ReindexChange } from "../../plugin/journal/changes.js";

type Part = Extract<ReindexChange, { kind: "checkpoint" }>;

/** A map is stored in parts, by the first digit of its keys, so that no entry of the journal grows large. */
const DIGITS = [..."0123456789abcdef"];

export class CheckpointMap {
  /** As the last reindex left it. */
  readonly last = new Map<string, string>();
  /** As this reindex leaves it. It starts empty, so what no write needs any more is forgotten. */
  readonly next = new Map<string, string>();
  private readonly stored = new Map<string, Part["values"]>();

  constructor(private readonly name: string) {}

  /** Takes a part from the journal, unless it belongs to another map. */
  read({ part, values }: Part): void {
    if (!part.startsWith(`${this.name}-`)) return;
    for (const key in this.stored.get(part)) this.last.delete(key);
    for (const key in values) this.last.set(key, values[key]);
    this.stored.set(part, values);
  }

  /** The parts in which a state of this map differs from the journal. */
  changes(state: "last" | "next"): Part[] {
    const entries = new Map(DIGITS.map((digit) => [digit, [] as [string, string][]]));
    for (const entry of this[state]) entries.get(entry[0][0])?.push(entry);
    return [...entries].flatMap(([digit, values]) => {
      const part = `${this.name}-${digit}`;
      const stored = this.stored.get(part) ?? {};
      const isSame =
        values.length === Object.keys(stored).length && values.every(([key, value]) => stored[key] === value);
      return isSame ? [] : { kind: "checkpoint", part, values: Object.fromEntries(values) };
    });
  }
}
