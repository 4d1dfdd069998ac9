// Rebuilds the corpus that a format 1 generation was trained on, from the rows that it stores.

import type { CatalogueItem } from "../../plugin/catalogue/tables.js";
import type { Snapshot } from "../../plugin/stores/contract/store.js";
import { type Corpus, pickReviews } from "../corpus/corpus.js";
import { NO_EVENTS } from "../corpus/events.js";
import { TextColumnBuilder } from "../corpus/text-column.js";
import { GrowableArray } from "../numeric/shared-arrays.js";
import { rebuildDocuments } from "./documents.js";
import { OldTables, STATE } from "./format-1.js";

async function rebuildItems(snapshot: Snapshot, tables: OldTables): Promise<CatalogueItem[]> {
  const states = (await tables.get("item-ids"))?.states ?? [];
  const items: CatalogueItem[] = [];
  for await (const [number, item] of snapshot.scanRecords("items")) {
    const is = (state: keyof typeof STATE): boolean => (states[number] & STATE[state]) > 0;
    items[number] = { ...item, inCatalogue: is("inCatalogue"), hidden: is("hidden"), deleted: is("deleted") };
  }
  return items;
}

async function rebuildReviews(
  snapshot: Snapshot,
  tables: OldTables,
  items: CatalogueItem[],
  erased: ReadonlySet<string>,
): Promise<Pick<Corpus, "users" | "reviews">> {
  const users: string[] = [];
  const userOfReview = new Map<number, number>();
  for await (const [id, { reviews }] of tables.scan("users")) {
    for (const number of reviews) userOfReview.set(number, users.length);
    users.push(id);
  }
  const itemNumbers = new Map(items.map(({ id }, item) => [id, item]));
  const [user, item] = [new GrowableArray(Int32Array), new GrowableArray(Int32Array)];
  const [rating, time] = [new GrowableArray(Float64Array), new GrowableArray(Float64Array)];
  const [id, title, text] = [new TextColumnBuilder(), new TextColumnBuilder(), new TextColumnBuilder()];
  for await (const [number, review] of snapshot.scanRecords("reviews")) {
    if (review.author && erased.has(review.author)) continue;
    user.push(userOfReview.get(number) ?? -1);
    item.push(itemNumbers.get(review.item) as number);
    rating.push(review.rating);
    time.push(review.time ?? Number.NaN);
    id.push(review.id);
    title.push(review.title);
    text.push(review.text);
  }
  const numbers = { user: user.values, item: item.values, rating: rating.values, time: time.values };
  const reviews = { count: user.length, ...numbers, id: id.build(), title: title.build(), text: text.build() };
  // This leaves out the users who have no review left.
  return pickReviews({ users, reviews, items }, Int32Array.from(reviews.user.keys()));
}

export interface Rebuilt {
  corpus: Corpus;
  /** For the new generation's manifest. */
  notes: string[];
}

/** The corpus without the `erased` authors. */
export async function rebuildCorpus(snapshot: Snapshot, erased: ReadonlySet<string>): Promise<Rebuilt> {
  const { id, scale, publicAttributes } = snapshot.manifest;
  const tables = new OldTables(snapshot);
  const items = await rebuildItems(snapshot, tables);
  const { users, reviews } = await rebuildReviews(snapshot, tables, items, erased);
  const { documents, unplaced } = await rebuildDocuments(tables);
  const notes = [`Migrated from generation ${id}.`];
  if (documents.domain.some((domain) => domain !== "review" && domain !== "description")) {
    notes.push("Requests and other domains were stored as words alone. Search learns more from a reindex with them.");
  }
  if (unplaced > 0)
    notes.push(`${unplaced} documents that only repeat words of their item's other texts are left out.`);
  return {
    corpus: {
      users,
      reviews,
      items,
      events: NO_EVENTS,
      documents,
      publicAttributes,
      ...(reviews.count > 0 && { scale }),
    },
    notes,
  };
}
