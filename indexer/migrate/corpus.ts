// Rebuilds the corpus that a format 1 generation was trained on, from the rows that it stores.

import type { CatalogueItem } from "../../plugin/catalogue/tables.js";
import { record } from "../../plugin/journal/changes.js";
import { authorOf, tombstonesOf } from "../../plugin/journal/ids.js";
import { type Position, readChanges } from "../../plugin/journal/reader.js";
import type { Journal, Snapshot, Store } from "../../plugin/stores/contract/store.js";
import { type Corpus, type Documents, pickReviews, type ReviewsWithIds, reviewAt } from "../corpus/corpus.js";
import { NO_EVENTS } from "../corpus/events.js";
import { corpusLanguage } from "../corpus/language.js";
import { TextColumnBuilder } from "../corpus/text-column.js";
import { GrowableArray } from "../numeric/shared-arrays.js";
import { rebuildDocuments } from "./documents.js";
import { learnedWeights, type OldManifest, OldTables, STATE } from "./format-1.js";

async function rebuildItems(snapshot: Snapshot, tables: OldTables): Promise<CatalogueItem[]> {
  const states = (await tables.get("item-ids"))?.states ?? [];
  const items: CatalogueItem[] = [];
  for await (const [number, item] of snapshot.scanRecords("items")) {
    const is = (state: keyof typeof STATE): boolean => (states[number] & STATE[state]) > 0;
    items[number] = { ...item, inCatalogue: is("inCatalogue"), hidden: is("hidden"), deleted: is("deleted") };
  }
  return items;
}

async function rebuildReviews(snapshot: Snapshot, tables: OldTables, items: CatalogueItem[]): Promise<ReviewsWithIds> {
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
  return { users, reviews, items };
}

/** A reindex tells an erased user's old rows from new ones by the last generation. This one will lack them, so they get tombstones. */
async function withoutErased(
  journal: Journal,
  { journalCursor }: Position,
  all: ReviewsWithIds,
): Promise<Pick<Corpus, "users" | "reviews">> {
  const [secret, authors] = [await journal.secret(), new Set<string>()];
  for await (const changes of readChanges(journal, journalCursor)) {
    for (const change of changes) if (change.kind === "erasure") authors.add(change.author);
  }
  const isErased = all.users.map((user) => authors.size > 0 && authors.has(authorOf(secret, user)));
  const rows = Int32Array.from(all.reviews.user.keys());
  const erased = [...rows.filter((row) => isErased[all.reviews.user[row]])];
  const digests = erased.flatMap((row) => tombstonesOf(secret, reviewAt(all, row)));
  if (digests.length > 0) await record(journal, [{ kind: "tombstones", digests }]);
  return pickReviews(
    all,
    rows.filter((row) => !isErased[all.reviews.user[row]]),
  );
}

function notesOn(id: string, { rebuilt }: Documents, unplaced: number): string[] {
  const notes = [`Migrated from generation ${id}.`];
  if (rebuilt) notes.push("Requests and other domains were stored as words alone. Search learns more from a reindex.");
  if (unplaced > 0) notes.push(`Left out, as they only repeat words that their item has: ${unplaced} documents.`);
  return notes;
}

/** The corpus without the users who were erased after `position`, and notes for the new generation's manifest. */
export async function rebuildCorpus(
  store: Store,
  old: OldManifest,
  position: Position,
): Promise<{ corpus: Corpus; notes: string[] }> {
  const { id, scale, publicAttributes } = old;
  const snapshot = await store.open(id, { anyFormat: true });
  try {
    const tables = new OldTables(snapshot);
    const items = await rebuildItems(snapshot, tables);
    const { users, reviews } = await withoutErased(
      store.journal,
      position,
      await rebuildReviews(snapshot, tables, items),
    );
    const noDocuments = { count: 0, domain: [], items: [], text: new TextColumnBuilder().build() };
    const language = await corpusLanguage({ items, reviews, documents: noDocuments });
    const { documents, unplaced } = await rebuildDocuments(tables, language);
    documents.learnedWeights = learnedWeights(old);
    const rated = { users, reviews, ...(reviews.count > 0 && { scale }) };
    const corpus = { ...rated, items, events: NO_EVENTS, documents, publicAttributes };
    return { corpus, notes: notesOn(id, documents, unplaced) };
  } finally {
    await snapshot.close();
  }
}
