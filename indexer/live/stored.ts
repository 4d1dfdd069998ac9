import { ITEM_IDS } from "../../plugin/catalogue/tables.js";
import type { Generation } from "../../plugin/generation/generation.js";
import { INTERACTION, interactionsOf, USERS } from "../../plugin/users/history.js";
import type { Deletions } from "./deletions.js";
import type { ReviewMerge } from "./reviews.js";

/** Shows a reindex the reviews and events of the last generation, with their users' ids. */
export async function scanStored(generation: Generation, reviews: ReviewMerge, deletions: Deletions): Promise<void> {
  const { snapshot } = generation;
  const { ids } = await generation.whole(ITEM_IDS);
  const users = new Map<string, string>();
  for await (const [id, bytes] of snapshot.scanRows(USERS.name)) {
    const user = USERS.decode(bytes);
    if (user.reviews.length > 0) users.set(user.author, id);
    for (const { item, type, time } of deletions.erasureOf(id) ? interactionsOf(user) : []) {
      if (type !== INTERACTION.review) deletions.noteStoredEvent(id, ids[item], time);
    }
  }
  for await (const [, review] of snapshot.scanRecords("reviews")) {
    reviews.noteStored({ ...review, user: users.get(review.author ?? "") });
  }
}
