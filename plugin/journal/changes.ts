// What the journal holds. Each write through the API becomes one or more changes, and each change replaces the
// earlier one about the same subject, so the journal grows with the subjects and not with the writes.

import { createHmac, hash } from "node:crypto";
import { TimeSlice, yieldToEventLoop } from "../common/async.js";
import type { Attributes } from "../rows/attributes.js";
import type { Review } from "../rows/review.js";
import type { Journal, JournalEntry } from "../stores/contract/store.js";

export type LiveReview = Review & { id: string; time: number; author?: string };

export type ReviewChange =
  | { kind: "review"; review: LiveReview }
  /** What an export without ids calls this review. It is an entry of its own so that it outlasts the review's deletion. */
  | { kind: "alias"; id: string; alias: string; author?: string }
  /** A `pending` one waits for a moderator, so a later export can publish it. */
  | { kind: "review-deleted"; id: string; pending?: boolean }
  | { kind: "erasure"; author: string };

/** Each field is a change of its own, so that two servers can change one item without reading it first. */
export type ItemChange = { item: string } & (
  | { kind: "presence"; deleted: boolean }
  /** The item exists through the API alone: no catalogue has held it yet. */
  | { kind: "added"; added: boolean }
  /** Without `hidden`, later catalogues decide again. */
  | { kind: "hidden"; hidden?: boolean }
  | { kind: "text"; name: "title" | "description"; text?: string }
  | { kind: "attribute"; name: string; attributes: Attributes }
);

export type Change = ReviewChange | ItemChange;
/** `at` is when the change was made, in ms. */
export type Recorded<Kind extends Change = Change> = Kind & { at: number; sequence: number };

export function isItemChange(change: Recorded): change is Recorded<ItemChange> {
  return "item" in change;
}

/** The keyed hash by which a user's reviews can be found once the id itself is erased. */
export function authorOf(secret: string, user: string): string {
  return createHmac("sha256", secret).update(user).digest("base64url").slice(0, 22);
}

/** A change replaces the earlier one about the same subject. */
function subjectOf(change: Change): string[] {
  if ("item" in change) return [change.kind, change.item, "name" in change ? change.name : ""];
  if (change.kind === "erasure") return ["user", change.author];
  if (change.kind === "alias") return ["alias", change.id];
  return ["review", change.kind === "review" ? change.review.id : change.id];
}

export async function record(journal: Journal, changes: readonly Change[]): Promise<void> {
  const at = Date.now();
  const entries = new Map<string, JournalEntry>();
  const slice = new TimeSlice();
  for (const change of changes) {
    if (slice.isDue()) await yieldToEventLoop();
    const key = hash("sha256", JSON.stringify(subjectOf(change)), "base64url");
    const owner = change.kind === "review" ? change.review.author : change.kind === "alias" ? change.author : undefined;
    entries.delete(key);
    entries.set(key, { key, owner, body: JSON.stringify({ ...change, at }) });
  }
  if (entries.size > 0) await journal.write([...entries.values()]);
}
