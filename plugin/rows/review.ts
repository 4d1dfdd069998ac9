import { hash } from "node:crypto";
import { crc32 } from "node:zlib";
import { isBlank, plainName, toFlag } from "./values.js";

/** A checked review, whether it came by file or through the API. */
export interface Review {
  id?: string;
  /** Absent for a guest. */
  user?: string;
  item: string;
  /** NaN where the review has none. */
  rating: number;
  title: string;
  text: string;
  /** Milliseconds since 1970. */
  time?: number;
  /** It teaches the models, but its words are in no answer. */
  unquoted?: boolean;
}

/** How far ahead a local time can lie when an export gives no zone, and it is read as UTC. */
export const ZONE_LEAD_MS = 14 * 3_600_000;

const GUEST = new RegExp(
  "^(?:anon|guest(?: user)?|anonymous|anonyme?|an[oóô]nimo|anoniem|аноним|匿名|" +
    "(?:an?|anonymous|verified|amazon|kindle|aliexpress|etsy) (?:customer|buyer|shopper|reviewer|user))$",
  "i",
);
const GUEST_ADDRESS = /^(?:anonymous|guest|no-?reply)@/i;

/** Whether this is a placeholder for a missing user. Many people share such a name, so it is nobody's id. */
export function isGuest(user: string): boolean {
  return isBlank(user) || GUEST.test(user) || GUEST_ADDRESS.test(user);
}

/** A review's own id, else a plain hash of its user and item, or of its content. Store only its `keyedId`. */
export function reviewId({ id, user, item, rating, title, text, time }: Review): string {
  if (id) return id;
  const identity = user
    ? `${item.length}:${item}:user:${user}`
    : // A file's line ends depend on the program that saved it.
      `${item.length}:${item}:${rating}:${time}:${title}\0${text}`.replace(/\r\n?/g, "\n");
  return hash("sha256", identity).slice(0, 20);
}

/**
 * The id that a review has where it comes without its own id and time, as it may by API or in an export.
 * A guest's bare rating has none, because many guests give the same.
 */
export function aliasOf(review: Review): string | undefined {
  return review.user || review.title || review.text
    ? reviewId({ ...review, id: undefined, time: undefined })
    : undefined;
}

export function fingerprint(text: string): number {
  return crc32(text) | 0;
}

const CLEARED = /^(?:not?|non|un)(?:spam|flagged|hidden|blocked|deleted)$/;
const PENDING =
  /pending|waiting|draft|(?:un|not)(?:moderate|yet)|^(?:(?:on)?hold|held|(?:in|under|needs)(?:review|moderation))$/;
const WITHHELD = new RegExp(
  "spam|reject|hidden|trash|delete|remove|archive|decline|denied|block|flagged|private|disabled|" +
    `inactive|escalated|fraud|(?:un|not|dis)(?:publish|approve|visible)|${PENDING.source}`,
);

/** Whether a status says that a moderator has yet to decide. */
export function isPending(status: string): boolean {
  return PENDING.test(plainName(status));
}

/** False for a review that its status marks as spam, rejected, pending or unpublished. No status means published. */
export function isPublished(status: unknown): boolean {
  if (Array.isArray(status)) return status.every(isPublished);
  const word = typeof status === "string" ? plainName(status) : "";
  return toFlag(status) ?? (CLEARED.test(word) || !WITHHELD.test(word));
}
