// Keeps deleted reviews and erased users out of later exports. A row that existed at the deletion gets a tombstone, and
// stays deleted whatever its date. Any other row of that user counts only if it is dated after the deletion: a date can
// keep a row out, but never brings one back.

import type { Recorded, ReindexChange, Stamp } from "../../plugin/journal/changes.js";
import { authorOf, digest, tombstonesOf } from "../../plugin/journal/ids.js";
import { type Review, ZONE_LEAD_MS } from "../../plugin/rows/review.js";
import { CheckpointMap } from "./checkpoint.js";
import { namesId, type ReviewNames, type ReviewWrite } from "./review-writes.js";

type Erasure = Stamp & { sequence: number };

interface ExportedRow {
  review: Review;
  names: ReviewNames;
  /** Its `contentDigest`. */
  content: string;
  /** Whether the last reindex saw it, though its generation may lack it. */
  wasSeen: boolean;
  /** False where its time may be a local one. */
  isExact: boolean;
}

export class Deletions {
  /** By author. */
  readonly erasures = new Map<string, Erasure>();
  /** By nonce: the deletions that a reindex has seen an export after. */
  readonly checked = new CheckpointMap("deletions");
  private readonly tombstones = new Set<string>();
  private readonly newTombstones: string[] = [];
  private readonly erasureOfUser = new Map<string, Erasure | undefined>();

  constructor(private readonly secret: string) {}

  add(change: Recorded): void {
    if (change.kind === "erasure") this.erasures.set(change.author, change);
    if (change.kind === "tombstones") for (const each of change.digests) this.tombstones.add(each);
  }

  /** Whether the last reindex came before this deletion, so that all it saw existed at the deletion. */
  isNew(deletion: Stamp | undefined): boolean {
    return deletion !== undefined && !deletion.migrated && !this.checked.last.has(deletion.nonce);
  }

  erasureOf(user: string | undefined): Erasure | undefined {
    if (user === undefined || this.erasures.size === 0) return undefined;
    if (!this.erasureOfUser.has(user)) {
      // The reader names the people who share one address "Name <address>". Erasing the address erases them all.
      const address = user.endsWith(">") ? user.slice(user.lastIndexOf("<") + 1, -1) : undefined;
      this.erasureOfUser.set(user, this.erasures.get(authorOf(this.secret, user)) ?? this.erasureOf(address));
    }
    return this.erasureOfUser.get(user);
  }

  /** The authors who were erased after a point in the journal. */
  erasedSince(cursor: number): Set<string> {
    const named = [...this.erasureOfUser].flatMap(([user, erasure]) =>
      erasure ? [[authorOf(this.secret, user), erasure] as const] : [],
    );
    return new Set([...this.erasures, ...named].flatMap(([author, { sequence }]) => (sequence > cursor ? author : [])));
  }

  /**
   * Takes note of a review that existed at any deletion since the last reindex, and tells whether it was deleted.
   * `writes` are those that concern it.
   */
  noteExisting(review: Review, names: ReviewNames, writes: ReviewWrite[]): boolean {
    const deletions = writes.filter(({ kind }) => kind === "deleted");
    if (deletions.some((write) => isCertain(write, review, names))) return true;
    const isDeleted = [this.erasureOf(review.user), ...deletions].some((deletion) => this.isNew(deletion));
    if (isDeleted) this.addTombstones(tombstonesOf(this.secret, review));
    return isDeleted;
  }

  /** Takes note of an event of the last generation. */
  noteStoredEvent(user: string, item: string, time: number): void {
    const erasure = this.erasureOf(user);
    if (erasure && this.isNew(erasure) && time > erasure.at)
      this.addTombstones([digest(this.secret, user, item, time)]);
  }

  /** Why an exported review is left out, if it is. `writes` are those that concern it. */
  reasonToDrop({ review, names, content, wasSeen, isExact }: ExportedRow, writes: ReviewWrite[]): string | undefined {
    const erasure = this.erasureOf(review.user);
    const deletions = writes.filter(({ kind }) => kind === "deleted");
    const reason = erasure ? "erased user" : "deleted review";
    if (deletions.some((write) => isCertain(write, review, names))) return reason;
    const tombstones = tombstonesOf(this.secret, review);
    if (tombstones.some((each) => this.tombstones.has(each))) return reason;

    const isSentAgain = ({ sequence }: Erasure): boolean =>
      writes.some(
        (write) =>
          write.kind === "review" &&
          write.sequence > sequence &&
          (write.content === content || (names.isOwnId && write.id === names.id)),
      );
    const covers = (deletion: Erasure & Partial<ReviewWrite>): boolean =>
      !isSentAgain(deletion) &&
      ((wasSeen && this.isNew(deletion)) ||
        deletion.versions?.includes(content) ||
        this.mayPredate(review.time, deletion, isExact));
    if (![erasure ?? [], deletions].flat().some(covers)) return undefined;
    this.addTombstones(tombstones);
    return reason;
  }

  /** For a user who was erased: whether an exported event of theirs is left out. */
  erasedEvents(user: string): ((item: string, time: number) => boolean) | undefined {
    const erasure = this.erasureOf(user);
    if (!erasure) return undefined;
    return (item, time) => {
      if (!(time > erasure.at)) return true;
      const tombstone = digest(this.secret, user, item, time);
      if (this.mayPredate(time, erasure)) this.addTombstones([tombstone]);
      return this.tombstones.has(tombstone);
    };
  }

  /** The tombstones that the journal lacks. They are never replaced, and never removed. */
  changes(): ReindexChange[] {
    return this.newTombstones.length > 0 ? [{ kind: "tombstones", digests: this.newTombstones }] : [];
  }

  /** The first export after a deletion can hold rows that no reindex has seen, with local times that lie ahead. */
  private mayPredate(time: number | undefined, { at, nonce }: Stamp, isExact = false): boolean {
    return !((time ?? Number.NaN) > at + (isExact || this.checked.last.has(nonce) ? 0 : ZONE_LEAD_MS));
  }

  private addTombstones(digests: string[]): void {
    for (const each of digests)
      if (this.tombstones.size < this.tombstones.add(each).size) this.newTombstones.push(each);
  }
}

/** A user's generated id also names their next review of the item. Any other id names one review for good. */
function isCertain(deletion: ReviewWrite, review: Review, names: ReviewNames): boolean {
  return namesId(deletion, names) && (names.isOwnId || !review.user);
}
