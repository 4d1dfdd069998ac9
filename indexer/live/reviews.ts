// Decides between a live review and the export's row for the same review. The live one counts until the export changes:
// until it holds a version that the last reindex did not see, marks the review as unpublished, or drops the row.

import { contentDigest, digest } from "../../plugin/journal/ids.js";
import type { Review } from "../../plugin/rows/review.js";
import { TextColumnBuilder, textAt } from "../corpus/text-column.js";
import type { LiveMerge, MergedRows } from "../sources/columns/inputs.js";
import { CheckpointMap } from "./checkpoint.js";
import type { Deletions } from "./deletions.js";
import { namesId, type ReviewWrite, type ReviewWrites } from "./review-writes.js";

/** Why a write is overruled, as the checkpoint stores it: its exported row has changed, or is gone. */
const [CHANGED, MISSING] = ["", "missing"];

export class ReviewMerge implements LiveMerge {
  /** By the nonce of a write: the digests of its rows, in the last export that held any. */
  readonly exported = new CheckpointMap("exported");
  /** The digests of the exported rows that a generation does not hold as they are, and of those that have writes. */
  readonly seen = new CheckpointMap("seen");
  /** For a review with two ids: from the export's to the one that the API answered with. */
  readonly aliases = new Map<string, { id: string }>();
  /** False where the last generation cannot be read, so that no row can be called changed for a new write. */
  hasBaseline = true;
  /** The exported rows of each write. */
  private readonly matches = new Map<ReviewWrite, number[]>();

  constructor(
    private readonly secret: string,
    private readonly writes: ReviewWrites,
    private readonly deletions: Deletions,
    private readonly overruled: CheckpointMap,
  ) {}

  /** Takes note of a review of the last generation. */
  noteStored(review: Review): void {
    const names = this.writes.namesOf(review);
    const writes = this.writes.find(names);
    this.deletions.noteExisting(review, names, writes);
    const content = writes.length > 0 && contentDigest(this.secret, review);
    if (content && writes.some((write) => write.content !== content)) this.seen.last.set(content, "");
  }

  *reviews(): Iterable<Review> {
    for (const write of this.writes.all()) if (write.kind === "review") yield this.writes.reviewOf(write);
  }

  noteUnpublished(review: Review, isPending: boolean): void {
    const names = this.writes.namesOf(review);
    const version = digest(this.secret, names.id, isPending);
    this.seen.next.set(version, "");
    const writes = this.writes.find(names);
    if (this.deletions.noteExisting(review, names, writes) || this.seen.last.has(version)) return;
    for (const write of writes.filter(({ kind }) => kind === "review")) {
      // A pending row with other words and another id may be a second review that waits beside the first. Where the
      // review was sent as pending before, the row is from before its approval.
      const isSame = (names.isOwnId && namesId(write, names)) || write.content === contentDigest(this.secret, review);
      const isEarlier = write.wasWithheld && !this.exported.last.has(write.nonce);
      if (!isPending || (isSame && !isEarlier)) this.overruled.next.set(write.nonce, CHANGED);
    }
  }

  resolve(rows: MergedRows): void {
    const { start } = rows.ranges[rows.ranges.length - 1];
    for (const range of this.writes.size + this.deletions.erasures.size > 0 ? rows.ranges.slice(0, -1) : []) {
      for (let row = range.start; row < range.end; row++) {
        if (rows.isKept(row)) this.match(rows, row, range.hasExactTimes);
      }
    }

    const newIds = new Map<number, string>();
    let liveRow = start;
    for (const write of this.writes.all()) {
      if (write.kind === "deleted") continue;
      const exported = this.matches.get(write) ?? [];
      const isOverruled = this.decide(write, start > 0);
      const reason = write.kind === "review" ? "repeated review" : "not published";
      for (const row of isOverruled ? [] : exported) if (rows.isKept(row)) rows.drop(row, reason);
      if (write.kind !== "review") continue;
      if (isOverruled && rows.isKept(liveRow)) rows.drop(liveRow, "changed in the export");
      if (exported.length > 0) this.keepId(rows, exported, textAt(rows.reviews.id, liveRow), newIds);
      liveRow++;
    }
    if (newIds.size === 0) return;
    const ids = new TextColumnBuilder();
    for (let row = 0; row < rows.reviews.count; row++) ids.push(newIds.get(row) ?? textAt(rows.reviews.id, row));
    rows.reviews.id = ids.build();
  }

  noteDropped(rows: MergedRows): void {
    const { start } = rows.ranges[rows.ranges.length - 1];
    for (let row = 0; row < start; row++) {
      if (!rows.isKept(row)) this.seen.next.set(contentDigest(this.secret, rows.reviewAt(row)), "");
    }
    this.matches.clear();
  }

  /** Drops a row that was deleted, or else finds the writes to its review, and those that it overrules. */
  private match(rows: MergedRows, row: number, isExact = false): void {
    const review = rows.reviewAt(row);
    const names = this.writes.namesOf(review);
    const writes = this.writes.find(names);
    if (writes.length === 0 && !this.deletions.erasureOf(review.user)) return;
    const content = contentDigest(this.secret, review);
    const wasSeen = this.seen.last.has(content);
    const reason = this.deletions.reasonToDrop({ review, names, content, wasSeen, isExact }, writes);
    if (reason) {
      rows.drop(row, reason);
      return;
    }
    this.seen.next.set(content, "");
    // Several guests can write the same words, so words pair one row with one write, and show no change.
    const named = review.user ? writes : writes.filter(({ id }) => names.isOwnId && id === names.id);
    const isByWords = named.length === 0;
    const unpaired = writes.find((write) => write.kind !== "deleted" && !this.matches.has(write));
    for (const write of isByWords && unpaired ? [unpaired] : named) {
      if (!this.matches.get(write)?.push(row)) this.matches.set(write, [row]);
      this.exported.next.set(write.nonce, `${this.exported.next.get(write.nonce) ?? ""}${content} `);
      const canChange = !isByWords || write.kind === "pending";
      if (canChange && this.isChanged(content, write)) this.overruled.next.set(write.nonce, CHANGED);
    }
  }

  private isChanged(content: string, write: ReviewWrite): boolean {
    if (content === write.content || this.seen.last.has(content)) return false;
    const before = this.exported.last.get(write.nonce);
    if (before !== undefined) return !before.includes(content);
    // An export that first shows an earlier version of a live review was saved before the edit.
    const isUnknown = write.kind === "review" && (write.migrated || !this.hasBaseline);
    return !isUnknown && !write.versions.includes(content);
  }

  /**
   * Whether a write is overruled. A changed row overrules it for good. A missing one does so only while it is missing:
   * one export that was cut short must not undo a redaction.
   */
  private decide({ nonce }: ReviewWrite, hasExport: boolean): boolean {
    const [before, isExported] = [this.exported.last.get(nonce), this.exported.next.has(nonce)];
    if (before !== undefined && !isExported) this.exported.next.set(nonce, before);
    if (this.overruled.last.get(nonce) === CHANGED || this.overruled.next.has(nonce))
      this.overruled.next.set(nonce, CHANGED);
    else if (before !== undefined && hasExport && !isExported) this.overruled.next.set(nonce, MISSING);
    return this.overruled.next.has(nonce);
  }

  /** The shop knows a review by the id that the API answered with, so the latest of its rows takes that id too. */
  private keepId(rows: MergedRows, exported: number[], id: string, newIds: Map<number, string>): void {
    const { time } = rows.reviews;
    const row = exported.reduce((latest, other) => (time[latest] > time[other] ? latest : other));
    const review = rows.reviewAt(row);
    const names = this.writes.namesOf(review);
    if (names.id === id || review.id === id) return;
    this.aliases.set(names.id, { id });
    if (rows.isKept(row)) newIds.set(row, id);
  }
}
