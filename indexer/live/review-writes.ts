// The journal's reviews and deletions as a reindex holds them: for each review id its last write and the other names
// that an export may know it by. Texts stay off the heap.

import type { LiveReview, Recorded, ReviewChange, Stamp } from "../../plugin/journal/changes.js";
import { aliasesOf, contentDigest, hasOwnId, idKey, isGenerated, keyedId } from "../../plugin/journal/ids.js";
import type { Review } from "../../plugin/rows/review.js";
import { type TextColumn, TextColumnBuilder, textAt } from "../corpus/text-column.js";

/** The last write to one review id. */
export interface ReviewWrite extends Stamp {
  id: string;
  kind: "review" | "pending" | "deleted";
  sequence: number;
  isOwnId: boolean;
  aliases: readonly string[];
  /** The `contentDigest` of each version that was sent, and of the current one. */
  versions: readonly string[];
  content?: string;
  /** Whether a version was sent as unpublished. */
  wasWithheld: boolean;
  author?: string;
  /** Where its review is among the texts. */
  text: number;
}

/** The names of an exported review. */
export interface ReviewNames {
  id: string;
  isOwnId: boolean;
  aliases: string[];
}

type Version = Recorded<Extract<ReviewChange, { kind: "version" }>>;

const NONE: readonly string[] = [];

export class ReviewWrites {
  /** Oldest first. */
  private readonly byId = new Map<string, ReviewWrite>();
  /** By alias: the writes with an id of the shop's own, and those without. */
  private readonly ownByAlias = new Map<string, ReviewWrite[]>();
  private readonly generatedByAlias = new Map<string, ReviewWrite[]>();
  private readonly versions: Pick<Version, "id" | "isOwnId" | "aliases" | "content" | "sequence">[] = [];
  private readonly texts = new TextColumnBuilder();
  private textCount = 0;
  private column?: TextColumn;

  constructor(private readonly secret: string) {}

  add(change: Recorded<Exclude<ReviewChange, { kind: "erasure" }>>): void {
    const { id, at, nonce, migrated, sequence } = change;
    if (change.kind === "version") {
      this.versions.push({ id, isOwnId: change.isOwnId, aliases: change.aliases, content: change.content, sequence });
      return;
    }
    if (sequence < (this.byId.get(id)?.sequence ?? 0)) return;
    const review = change.kind === "review" ? change.review : undefined;
    if (review) this.texts.push(JSON.stringify(review));
    this.byId.delete(id);
    this.byId.set(id, {
      id,
      at,
      nonce,
      migrated,
      sequence,
      kind: change.kind === "review" ? "review" : change.pending ? "pending" : "deleted",
      isOwnId: review ? hasOwnId(review) : !isGenerated(id),
      aliases: NONE,
      versions: NONE,
      content: review && contentDigest(this.secret, review),
      wasWithheld: false,
      author: review?.author,
      text: review ? this.textCount++ : -1,
    });
  }

  /** Once the journal is read: gives each write its aliases, and drops the reviews that were erased or replaced. */
  finish(erasures: ReadonlyMap<string, { sequence: number }>): void {
    const replacedAt = new Map<string, number>();
    for (const { id, isOwnId, aliases, content, sequence } of this.versions.splice(0)) {
      const write = this.byId.get(id);
      if (!write) continue;
      write.isOwnId = isOwnId;
      write.wasWithheld ||= content === undefined;
      if (aliases.length > 0)
        write.aliases = write.aliases === NONE ? aliases : [...new Set([...write.aliases, ...aliases])];
      if (content && content !== write.content) write.versions = [...write.versions, content];
      for (const alias of aliases) replacedAt.set(alias, Math.max(sequence, replacedAt.get(alias) ?? 0));
    }
    for (const write of this.byId.values()) {
      const endedAt = Math.max(replacedAt.get(write.id) ?? 0, erasures.get(write.author ?? "")?.sequence ?? 0);
      const byAlias = write.isOwnId ? this.ownByAlias : this.generatedByAlias;
      if (write.kind !== "deleted" && write.sequence < endedAt) this.byId.delete(write.id);
      else for (const alias of write.aliases) if (!byAlias.get(alias)?.push(write)) byAlias.set(alias, [write]);
    }
    this.column = this.texts.build();
  }

  get size(): number {
    return this.byId.size;
  }

  all(): Iterable<ReviewWrite> {
    return this.byId.values();
  }

  reviewOf({ text }: ReviewWrite): LiveReview {
    return JSON.parse(textAt(this.column as TextColumn, text));
  }

  namesOf(review: Review): ReviewNames {
    const id = idKey(this.secret, keyedId(this.secret, review));
    return {
      id,
      isOwnId: hasOwnId(review),
      aliases: review.user && !review.id ? [id] : aliasesOf(this.secret, review),
    };
  }

  /** The writes to an exported review. Two reviews that each have an id of the shop's own are never one. */
  find({ id, isOwnId, aliases }: ReviewNames): ReviewWrite[] {
    const found = [id, ...aliases].flatMap((name) => [
      this.byId.get(name) ?? [],
      this.generatedByAlias.get(name) ?? [],
      (!isOwnId && this.ownByAlias.get(name)) || [],
    ]);
    return [...new Set(found.flat())];
  }
}

/** Whether a write is to this very id, as opposed to a review of the same user and item, or of the same words. */
export function namesId(write: ReviewWrite, { id }: ReviewNames): boolean {
  return write.id === id || write.aliases.includes(id);
}
