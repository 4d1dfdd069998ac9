import { plainName, toFlag } from "./words.js";

const CLEARED = /^(?:not?|non|un)(?:spam|flagged|hidden|blocked|deleted)$/;
const WITHHELD = new RegExp(
  "spam|reject|pending|hidden|trash|delete|remove|archive|decline|denied|block|flagged|draft|private|disabled|" +
    "inactive|waiting|escalated|fraud|(?:un|not|dis)(?:publish|approve|moderate|visible|yet)|" +
    "^(?:(?:on)?hold|held|(?:in|under|needs)(?:review|moderation))$",
);

/** False for a review that its status marks as spam, rejected, pending or unpublished. No status means published. */
export function isPublished(status: unknown): boolean {
  if (Array.isArray(status)) return status.every(isPublished);
  const word = typeof status === "string" ? plainName(status) : "";
  return toFlag(status) ?? (CLEARED.test(word) || !WITHHELD.test(word));
}
