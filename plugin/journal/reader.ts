import { mapYielding } from "../common/async.js";
import type { Journal } from "../stores/contract/store.js";
import type { Recorded } from "./changes.js";

/** Follows the journal from a cursor, giving each change once. */
export class JournalReader {
  private readonly seen = new Set<number>();

  constructor(
    private readonly journal: Journal,
    public cursor: number,
  ) {}

  /** Hands `apply` the changes since the last call. If it fails, the next call hands them over again. */
  async next(apply: (changes: Recorded[]) => Promise<void> | void): Promise<void> {
    const { entries, cursor } = await this.journal.read(this.cursor);
    const fresh = entries.filter(({ sequence }) => !this.seen.has(sequence));
    if (fresh.length > 0)
      await apply(await mapYielding(fresh, ({ body, sequence }) => ({ ...JSON.parse(body), sequence })));
    this.cursor = cursor;
    for (const { sequence } of fresh) this.seen.add(sequence);
    for (const sequence of this.seen) if (sequence < cursor) this.seen.delete(sequence);
  }
}
