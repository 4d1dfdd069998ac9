// What the journal holds. Each write through the API becomes one or more changes, and each change replaces the
// earlier one about the same subject, such as one review or one field of an item.

import { hash, randomUUID } from "node:crypto";
import { mapYielding } from "../common/async.js";
import type { Attributes } from "../rows/attributes.js";
import type { Review } from "../rows/review.js";
import type { Journal, JournalEntry } from "../stores/contract/store.js";

export type LiveReview = Review & { id: string; time: number; author?: string };

/** Each `id` here is an `idKey`. */
export type ReviewChange =
  | { kind: "review"; id: string; review: LiveReview }
  /**
   * One version of a review that was sent. It is an entry of its own so that it outlasts an edit or a deletion.
   * `aliases` are the other ids that the review may go by, and `content` is its `contentDigest`, if it was published.
   */
  | { kind: "version"; id: string; isOwnId: boolean; aliases: string[]; content?: string; author?: string }
  /** A `pending` one waits for a moderator, so an export can publish it. */
  | { kind: "review-deleted"; id: string; pending?: boolean }
  | { kind: "erasure"; author: string };

/** Each field is a change of its own, so that two servers can change one item without reading it first. */
export type ItemChange = { item: string } & (
  | { kind: "presence"; deleted: boolean }
  /** Lists an item that the catalogue lacks. */
  | { kind: "added" }
  | { kind: "hidden"; hidden?: boolean }
  | { kind: "text"; name: "title" | "description"; text?: string }
  | { kind: "attribute"; name: string; attributes: Attributes }
);

/** What only a reindex reads. */
export type ReindexChange =
  /** Exported rows that stay deleted. See `tombstonesOf`. */
  | { kind: "tombstones"; digests: string[] }
  /** One part of what the last reindex saw in its exports. */
  | { kind: "checkpoint"; part: string; values: Record<string, string> };

/** The checkpoint's parts that start with this have as keys the nonces of the writes that an export has overruled. */
export const OVERRULED = "overruled";

export type Change = ReviewChange | ItemChange | ReindexChange;

export interface Stamp {
  /** When the change was made, in ms. */
  at: number;
  /** Tells this write from an equal one. Unlike its sequence number, it survives a restore. */
  nonce: string;
  /** Set where a reindex of release 0.1.0 took the change in, and kept no checkpoint. It let the later file win. */
  migrated?: "before catalogue" | "after catalogue";
}

export type Recorded<Kind extends Change = Change> = Kind & Stamp & { sequence: number };

export function isItemChange(change: Recorded): change is Recorded<ItemChange> {
  return "item" in change;
}

export function isReviewChange(change: Recorded): change is Recorded<ReviewChange> {
  return "id" in change || change.kind === "erasure";
}

function subjectOf(change: Change): unknown[] {
  if ("item" in change) return [change.kind, change.item, "name" in change ? change.name : ""];
  switch (change.kind) {
    case "erasure":
      return [change.kind, change.author];
    case "version":
      return [change.kind, change.id, change.content, change.aliases];
    case "tombstones":
      return [change.kind, change.digests];
    case "checkpoint":
      return [change.kind, change.part];
    default:
      return ["review", change.id];
  }
}

export function toEntry(
  change: Change,
  stamp: Stamp = { at: Date.now(), nonce: randomUUID().slice(-12) },
): JournalEntry {
  const key = hash("sha256", JSON.stringify(subjectOf(change)), "hex").slice(0, 32);
  const owner = change.kind === "review" ? change.review.author : change.kind === "version" ? change.author : undefined;
  return { key, owner, body: JSON.stringify({ ...change, ...stamp }) };
}

export async function record(journal: Journal, changes: readonly Change[]): Promise<void> {
  if (changes.length > 0) await journal.write(await mapYielding(changes, (change) => toEntry(change)));
}
