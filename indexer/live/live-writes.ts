// Every write that came through the API, as a reindex takes it in. One rule decides between a write and an export: the
// export wins where its value has changed since the last reindex. No file's time takes part.

import { Generation } from "../../plugin/generation/generation.js";
import {
  isItemChange,
  OVERRULED,
  type Recorded,
  type ReindexChange,
  record,
  type Stamp,
  toEntry,
} from "../../plugin/journal/changes.js";
import { readChanges, trustedCursor } from "../../plugin/journal/reader.js";
import { type Journal, type JournalEntry, type Store, unlessDamaged } from "../../plugin/stores/contract/store.js";
import { withSnapshot } from "../../plugin/stores/open.js";
import { CheckpointMap } from "./checkpoint.js";
import { Deletions } from "./deletions.js";
import { LiveItems } from "./items.js";
import { ReviewWrites } from "./review-writes.js";
import { ReviewMerge } from "./reviews.js";
import { scanStored } from "./stored.js";

export class LiveWrites {
  readonly items: LiveItems;
  readonly reviews: ReviewMerge;
  readonly deletions: Deletions;
  private readonly writes: ReviewWrites;
  /** By nonce: the writes that an export has overruled. */
  private readonly overruled = new CheckpointMap(OVERRULED);
  private readonly maps: CheckpointMap[];

  private constructor(readonly secret: string) {
    this.items = new LiveItems(secret, this.overruled);
    this.deletions = new Deletions(secret);
    this.writes = new ReviewWrites(secret);
    this.reviews = new ReviewMerge(secret, this.writes, this.deletions, this.overruled);
    this.maps = [this.overruled, this.items.fields, this.reviews.exported, this.deletions.checked, this.reviews.seen];
  }

  static async read(store: Store): Promise<LiveWrites> {
    const { journal } = store;
    const pointer = await store.pointer();
    const live = new LiveWrites(await journal.secret());
    for await (const changes of readChanges(journal)) for (const change of changes) live.add(change);
    live.writes.finish(live.deletions.erasures);
    // After a rollback, the last reindex is the previous generation's.
    const newest = pointer && [pointer.current, pointer.previous ?? ""].sort()[1];
    if (!newest) return live;
    await withSnapshot(store, newest, (snapshot) => live.readBaseline(journal, new Generation(snapshot))).catch(
      (error) => {
        unlessDamaged(error);
        live.reviews.hasBaseline = false;
      },
    );
    return live;
  }

  /**
   * Returns a function that writes the checkpoint: first the tombstones and overruled writes, then what the exports
   * held. After a kill between the two, the next reindex compares the same rows again.
   */
  checkpoint(journal: Journal): () => Promise<void> {
    for (const { nonce } of this.allDeletions()) this.deletions.checked.next.set(nonce, "");
    const [overruled, ...seen] = this.maps.map((map) => map.changes("next"));
    return writing(journal, [[...this.deletions.changes(), ...overruled], seen.flat()]);
  }

  /** What `read` has learned from the last generation, which the journal lacks until the next reindex. */
  baselineEntries(): JournalEntry[] {
    return [...this.deletions.changes(), ...this.maps.flatMap((map) => map.changes("last"))].map((change) =>
      toEntry(change),
    );
  }

  /** When each deleted review and erased user was deleted, in ms. */
  get deletionTimes(): number[] {
    return this.allDeletions().map(({ at }) => at);
  }

  private allDeletions(): Stamp[] {
    return [...this.deletions.erasures.values(), ...[...this.writes.all()].filter(({ kind }) => kind === "deleted")];
  }

  private add(change: Recorded): void {
    // A migration that was killed can leave entries of format 1 beside their converted forms.
    if (!change.nonce) return;
    if (isItemChange(change)) this.items.add(change);
    else if (change.kind === "checkpoint") for (const map of this.maps) map.read(change);
    else if (change.kind === "erasure" || change.kind === "tombstones") this.deletions.add(change);
    else this.writes.add(change);
  }

  /** For a write made since the last reindex, that reindex's generation shows what the export then held. */
  private async readBaseline(journal: Journal, generation: Generation): Promise<void> {
    const cursor = await trustedCursor(journal, generation.manifest);
    if (this.items.hasNewChanges) await this.items.readBaseline(generation, cursor === undefined);
    const writes = [...this.deletions.erasures.values(), ...this.writes.all()];
    const hasNewWrites = writes.some(({ sequence }) => sequence > (cursor ?? 0));
    if (hasNewWrites) await scanStored(generation, this.reviews, this.deletions);
  }
}

/** Apart from the class, so that the function keeps nothing else in memory while the models train. */
function writing(journal: Journal, steps: ReindexChange[][]): () => Promise<void> {
  return async () => {
    for (const changes of steps) await record(journal, changes);
  };
}

/** The entries that a backup needs after the journal's own, since it carries no generation. */
export async function checkpointEntries(store: Store): Promise<JournalEntry[]> {
  return (await LiveWrites.read(store)).baselineEntries();
}
