import { plainName, toFlag } from "./words.js";

const WITHHELD = new RegExp(
  "spam|reject|pending|hidden|trash|delete|remove|archive|decline|denied|block|flagged|draft|private|disabled|" +
    "inactive|waiting|escalated|fraud|(?:un|not|dis)(?:publish|approve|moderate|visible|yet)|" +
    "^(?:(?:on)?hold|held|(?:in|under|needs)(?:review|moderation))$",
);

/** False for a review that its status marks as spam, rejected, pending or unpublished. No status means published. */
export function isPublished(status: unknown): boolean {
  if (Array.isArray(status)) return status.every(isPublished);
  return toFlag(status) ?? !(typeof status === "string" && WITHHELD.test(plainName(status)));
}
