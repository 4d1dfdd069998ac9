import type { LiveReview, Recorded, ReviewChange } from "../journal/changes.js";
import { fingerprint } from "../rows/review.js";
import type { StoredReview } from "../stores/contract/store.js";

/** `at` is when it arrived. */
type Held = LiveReview & { at: number; sequence: number };

const NONE: readonly Held[] = [];
const ALL = "all";

/** Reviews by a key. */
class Index {
  private readonly sets = new Map<string, Set<Held>>();
  private readonly lists = new Map<string, readonly Held[]>();

  get(key = ""): Iterable<Held> {
    return this.sets.get(key) ?? NONE;
  }

  /** Those that `isListed`, which may look at no others. It is the same list until one of them comes or goes. */
  list(key: string, isListed: (review: Held) => boolean): readonly Held[] {
    if (!this.sets.has(key)) return NONE;
    if (!this.lists.has(key)) this.lists.set(key, [...this.get(key)].filter(isListed));
    return this.lists.get(key) as Held[];
  }

  add(key: string, review: Held): void {
    this.lists.delete(key);
    if (!this.sets.get(key)?.add(review)) this.sets.set(key, new Set([review]));
  }

  remove(key: string, review: Held): void {
    this.lists.delete(key);
    if (this.sets.get(key)?.delete(review) && this.sets.get(key)?.size === 0) this.sets.delete(key);
  }
}

function pairOf({ author, item }: { author?: string; item: string }): string | undefined {
  return author && `${author} ${item}`;
}

/** The reviews, deletions and erasures that a generation does not hold yet. */
export class LiveReviews {
  private readonly byId = new Map<string, Held>();
  private readonly everyone = new Index();
  private readonly byUser = new Index();
  private readonly byAuthor = new Index();
  private readonly byItem = new Index();
  private readonly byPair = new Index();
  /** Ids whose stored review no longer counts, with the change that said so last. */
  private readonly retired = new Map<string, number>();
  private readonly retirements = new Map<number, number>();
  private readonly erasures = new Map<string, number>();
  readonly aliases = new Map<string, { alias: string; sequence: number }>();
  /** The items that have gained or lost a live review since this was last cleared. */
  readonly touched = new Set<string>();

  get isEmpty(): boolean {
    return this.retired.size === 0 && this.erasures.size === 0;
  }

  apply(change: Recorded<ReviewChange>): void {
    const { at, sequence } = change;
    if (change.kind === "erasure") {
      this.erasures.set(change.author, Math.max(sequence, this.erasures.get(change.author) ?? -1));
      for (const review of this.byAuthor.get(change.author)) if (review.sequence < sequence) this.remove(review);
    } else if (change.kind === "alias") {
      this.aliases.set(change.id, { alias: change.alias, sequence });
    } else if (change.kind === "review-deleted") {
      this.retire(change.id, sequence);
      // As of when the review was sent: one written under its alias since then is another review.
      const named = this.aliases.get(change.id);
      if (named) this.retire(named.alias, named.sequence);
    } else {
      const { review } = change;
      if (this.retire(review.id, sequence) && sequence > (this.erasures.get(review.author ?? "") ?? -1)) {
        this.add({ ...review, at, sequence });
      }
    }
  }

  all(): readonly Held[] {
    return this.everyone.list(ALL, this.stands);
  }

  ofUser(user: string): readonly LiveReview[] {
    return this.byUser.list(user, this.stands);
  }

  ofItem(item: string): readonly LiveReview[] {
    return this.byItem.list(item, this.stands);
  }

  isErased(author: string | undefined): boolean {
    return author !== undefined && this.erasures.has(author);
  }

  /** How often a review with this fingerprint of its id has been deleted or written. */
  retirementsOf(idFingerprint: number): number {
    return this.retirements.get(idFingerprint) ?? 0;
  }

  /** Whether a stored review was deleted, erased, or replaced by a live one. */
  hides(review: StoredReview): boolean {
    if (this.isEmpty) return false;
    if (this.retired.has(review.id) || this.isErased(review.author)) return true;
    const latest = this.latestOfPair(review);
    return latest !== undefined && replaces(latest, review.time);
  }

  /** Takes out the review with this id, stored or live. False where a later change has settled it already. */
  private retire(id: string, sequence: number): boolean {
    if (sequence < (this.retired.get(id) ?? -1)) return false;
    this.retired.set(id, sequence);
    const print = fingerprint(id);
    this.retirements.set(print, this.retirementsOf(print) + 1);
    const earlier = this.byId.get(id);
    if (earlier) this.remove(earlier);
    return true;
  }

  private latestOfPair(review: { author?: string; item: string }): Held | undefined {
    let latest: Held | undefined;
    for (const other of this.byPair.get(pairOf(review))) if (!latest || replaces(other, latest.time)) latest = other;
    return latest;
  }

  /** Where a user has rated an item twice, the later review alone. */
  private readonly stands = (review: Held): boolean => (this.latestOfPair(review) ?? review) === review;

  private placesOf(review: Held): [Index, string][] {
    const indexes: [Index, string | undefined][] = [
      [this.everyone, ALL],
      [this.byUser, review.user],
      [this.byAuthor, review.author],
      [this.byItem, review.item],
      [this.byPair, pairOf(review)],
    ];
    return indexes.filter((index): index is [Index, string] => index[1] !== undefined);
  }

  private add(review: Held): void {
    this.byId.set(review.id, review);
    this.touched.add(review.item);
    for (const [index, key] of this.placesOf(review)) index.add(key, review);
  }

  private remove(review: Held): void {
    this.byId.delete(review.id);
    this.touched.add(review.item);
    for (const [index, key] of this.placesOf(review)) index.remove(key, review);
  }
}

/** Whether a live review wins over an earlier-written one of the same user and item, which may be undated. */
export function replaces(review: LiveReview, otherTime = Number.NaN): boolean {
  return !(otherTime > review.time);
}
