import { plainName, toFlag } from "./words.js";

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
