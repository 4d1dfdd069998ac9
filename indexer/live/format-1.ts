// Converts the journal entries of format 1, whose keys and review ids were plain hashes of user and item.

import { type Change, type ItemChange, type LiveReview, toEntry } from "../../plugin/journal/changes.js";
import { digest, idKey, isGenerated, keyedId } from "../../plugin/journal/ids.js";
import type { JournalEntry } from "../../plugin/stores/contract/store.js";

type OldChange = { at: number } & (
  | (ItemChange & { added?: boolean })
  | { kind: "review"; review: LiveReview }
  | { kind: "alias"; id: string; alias: string; author?: string }
  | Extract<Change, { kind: "review-deleted" | "erasure" }>
);

function isFormat1(body: string): boolean {
  return !("nonce" in JSON.parse(body));
}

function convert(secret: string, change: OldChange): Change | undefined {
  switch (change.kind) {
    case "review": {
      const id = keyedId(secret, change.review);
      return { kind: "review", id: idKey(secret, id), review: { ...change.review, id } };
    }
    case "alias": {
      const [id, alias] = [idKey(secret, change.id), idKey(secret, change.alias)];
      return { kind: "version", id, isOwnId: !isGenerated(id), aliases: [alias], author: change.author };
    }
    case "review-deleted":
      return { ...change, id: idKey(secret, change.id) };
    case "added":
      return change.added ? { kind: "added", item: change.item } : undefined;
    default:
      return change.kind ? change : undefined;
  }
}

/**
 * The entry that takes the place of one of format 1, under a new key, or undefined if none is needed. `isFolded` says
 * that the current generation took the entry in, and `catalogueTime` is from that generation's manifest.
 */
export function convertEntry(
  secret: string,
  body: string,
  isFolded: boolean,
  catalogueTime = Number.NEGATIVE_INFINITY,
): JournalEntry | undefined {
  const old: OldChange = JSON.parse(body);
  const change = isFormat1(body) ? convert(secret, old) : undefined;
  const migrated = old.at > catalogueTime ? "after catalogue" : "before catalogue";
  return change && toEntry(change, { at: old.at, nonce: digest(secret, body), ...(isFolded && { migrated }) });
}
