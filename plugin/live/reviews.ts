// The journal's reviews, deletions and erasures, indexed in memory. A server asks it for the reviews that its
// generation lacks, and whether a stored review still counts.

import { Table } from "../generation/table.js";
import type { LiveReview, Recorded, ReviewChange } from "../journal/changes.js";
import { idKey } from "../journal/ids.js";
import { fingerprint } from "../rows/review.js";
import type { StoredReview } from "../stores/contract/store.js";

/** For a review that came both by API and in an export: from the export's `idKey` to the id that it is stored under. */
export const REVIEW_ALIASES = new Table<{ id: string }>("review-aliases", () => undefined);

/** A live review with the sequence number of its journal entry. */
type Entry = LiveReview & { sequence: number };

const NONE: readonly Entry[] = [];
const ALL = "all";

/** Reviews grouped by a key, such as their user. */
class Index {
  private readonly sets = new Map<string, Set<Entry>>();
  private readonly lists = new Map<string, readonly Entry[]>();

  get(key = ""): Iterable<Entry> {
    return this.sets.get(key) ?? NONE;
  }

  /** The reviews under a key that pass `isListed`. The same array is returned until that key gains or loses one. */
  list(key: string, isListed: (review: Entry) => boolean): readonly Entry[] {
    if (!this.sets.has(key)) return NONE;
    if (!this.lists.has(key)) this.lists.set(key, [...this.get(key)].filter(isListed));
    return this.lists.get(key) as Entry[];
  }

  add(key: string, review: Entry): void {
    this.lists.delete(key);
    if (!this.sets.get(key)?.add(review)) this.sets.set(key, new Set([review]));
  }

  remove(key: string, review: Entry): void {
    this.lists.delete(key);
    if (this.sets.get(key)?.delete(review) && this.sets.get(key)?.size === 0) this.sets.delete(key);
  }
}

function pairOf({ author, item }: { author?: string; item: string }): string | undefined {
  return author && `${author} ${item}`;
}

/** The reviews, deletions and erasures that a generation does not hold yet. */
export class LiveReviews {
  private readonly byId = new Map<string, Entry>();
  private readonly whole = new Index();
  private readonly byUser = new Index();
  private readonly byAuthor = new Index();
  private readonly byItem = new Index();
  private readonly byPair = new Index();
  /** By `idKey`: the sequence number of the last write or deletion. Either hides the stored review. */
  private readonly lastChanges = new Map<string, number>();
  private readonly changeCounts = new Map<number, number>();
  private readonly erasures = new Map<string, number>();
  /** By review id: versions whose review or deletion is still to come. */
  private readonly versions = new Map<string, { aliases: string[]; sequence: number }[]>();
  private readonly authorFingerprints = new Set<number>();
  /** The items that have gained or lost a live review since this was last cleared. */
  readonly touched = new Set<string>();
  /** Each fingerprint, of an `idKey` or an author, at each change that may hide a stored review with it. It only grows. */
  readonly hiding: number[] = [];
  /** Grows whenever `hides` may answer differently. */
  version = 0;
  /** The store's key. It must be set before the first change is applied. */
  secret = "";

  get isEmpty(): boolean {
    return this.lastChanges.size === 0 && this.erasures.size === 0;
  }

  apply(change: Recorded<ReviewChange>): void {
    const { sequence } = change;
    this.version++;
    if (change.kind === "erasure") {
      this.erasures.set(change.author, Math.max(sequence, this.erasures.get(change.author) ?? -1));
      this.markAuthor(change.author);
      for (const review of this.byAuthor.get(change.author)) if (review.sequence < sequence) this.remove(review);
    } else if (change.kind === "version") {
      const { id, aliases } = change;
      const version = { aliases, sequence };
      if (aliases.length > 0 && !this.versions.get(id)?.push(version)) this.versions.set(id, [version]);
    } else {
      // An alias is replaced as of when the version was sent: a later review under that id is a different one.
      for (const { aliases, sequence: sentAt } of this.versions.get(change.id) ?? []) {
        for (const alias of aliases) this.supersede(alias, sentAt);
      }
      this.versions.delete(change.id);
      if (!this.supersede(change.id, sequence) || change.kind !== "review") return;
      if (sequence > (this.erasures.get(change.review.author ?? "") ?? -1)) this.add({ ...change.review, sequence });
    }
  }

  all(): readonly Entry[] {
    return this.whole.list(ALL, this.isLatest);
  }

  ofUser(user: string): readonly LiveReview[] {
    return this.byUser.list(user, this.isLatest);
  }

  ofItem(item: string): readonly LiveReview[] {
    return this.byItem.list(item, this.isLatest);
  }

  isErased(author: string | undefined): boolean {
    return author !== undefined && this.erasures.has(author);
  }

  /** Also those that a later review of the same item keeps from counting. */
  ofAuthor(author: string): Iterable<LiveReview> {
    return this.byAuthor.get(author);
  }

  /** False where `hides` is false for every review with these fingerprints of its `idKey` and its author. */
  mayHide(idFingerprint: number, authorFingerprint: number): boolean {
    return this.changeCounts.has(idFingerprint) || this.authorFingerprints.has(authorFingerprint);
  }

  /** How often a review with this fingerprint of its `idKey` has been deleted or written. */
  retirementsOf(idFingerprint: number): number {
    return this.changeCounts.get(idFingerprint) ?? 0;
  }

  /** Whether a stored review was deleted, erased, or replaced by a live one. */
  hides(review: StoredReview): boolean {
    if (this.isEmpty) return false;
    if (this.lastChanges.has(idKey(this.secret, review.id)) || this.isErased(review.author)) return true;
    const latest = this.latestOfPair(review);
    return latest !== undefined && replaces(latest, review.time);
  }

  /** Removes the review with this id, stored or live. False if a later change to it has been applied already. */
  private supersede(id: string, sequence: number): boolean {
    if (sequence < (this.lastChanges.get(id) ?? -1)) return false;
    this.lastChanges.set(id, sequence);
    this.changeCounts.set(fingerprint(id), this.retirementsOf(fingerprint(id)) + 1);
    this.hiding.push(fingerprint(id));
    const earlier = this.byId.get(id);
    if (earlier) this.remove(earlier);
    return true;
  }

  private markAuthor(author: string): void {
    this.authorFingerprints.add(fingerprint(author));
    this.hiding.push(fingerprint(author));
  }

  private latestOfPair(review: { author?: string; item: string }): Entry | undefined {
    let latest: Entry | undefined;
    for (const other of this.byPair.get(pairOf(review))) if (!latest || replaces(other, latest.time)) latest = other;
    return latest;
  }

  /** Where a user has rated an item twice, only the later review counts. */
  private readonly isLatest = (review: Entry): boolean => (this.latestOfPair(review) ?? review) === review;

  private indexesOf(review: Entry): [Index, string][] {
    const indexes: [Index, string | undefined][] = [
      [this.whole, ALL],
      [this.byUser, review.user],
      [this.byAuthor, review.author],
      [this.byItem, review.item],
      [this.byPair, pairOf(review)],
    ];
    return indexes.filter((index): index is [Index, string] => index[1] !== undefined);
  }

  private add(review: Entry): void {
    this.byId.set(idKey(this.secret, review.id), review);
    if (review.author) this.markAuthor(review.author);
    this.touched.add(review.item);
    for (const [index, key] of this.indexesOf(review)) index.add(key, review);
  }

  private remove(review: Entry): void {
    this.byId.delete(idKey(this.secret, review.id));
    this.touched.add(review.item);
    for (const [index, key] of this.indexesOf(review)) index.remove(key, review);
  }
}

/** Whether a live review wins over an earlier-written one of the same user and item, which may be undated. */
function replaces(review: LiveReview, otherTime = Number.NaN): boolean {
  return !(otherTime > review.time);
}
