import { pickVectors } from "../../plugin/groups.js";
import { ITEM_REVIEWS, REVIEW_SPACE } from "../../plugin/reviews/tables.js";
import { termsOf } from "../../plugin/search/terms.js";
import type { Draft, Row, Snapshot, Space } from "../../plugin/stores/store.js";
import { tokenize } from "../../plugin/text/tokens.js";
import { USERS } from "../../plugin/users/profile.js";
import { inBatches } from "../batches.js";
import { generationId } from "../build.js";
import { arrangeReviews } from "./item-reviews.js";

/** The tables whose keys are words, or words with spaces between. */
const WORD_TABLES = ["words", "terms"];
const KEYS_PER_READ = 1_000;

/** All that a generation holds of some authors. */
interface Traces {
  users: Set<string>;
  reviews: Set<number>;
  words: Set<string>;
}

async function findTraces(snapshot: Snapshot, authors: ReadonlySet<string>): Promise<Traces> {
  const traces: Traces = { users: new Set(), reviews: new Set(), words: new Set() };
  for await (const [id, bytes] of snapshot.scanRows(USERS.name)) {
    const { author, reviews } = USERS.decode(bytes);
    if (!authors.has(author)) continue;
    traces.users.add(id);
    for (const number of reviews) traces.reviews.add(number);
    for (const review of await snapshot.records("reviews", reviews)) {
      const text = `${review?.title ?? ""}\n${review?.text ?? ""}`;
      for (const word of [...tokenize(text), ...termsOf(text)]) traces.words.add(word);
    }
  }
  return traces;
}

async function* keeping<Entry>(entries: AsyncIterable<Entry>, isKept: (entry: Entry) => boolean): AsyncIterable<Entry> {
  for await (const entry of entries) if (isKept(entry)) yield entry;
}

/** A word that the erased wrote stays only if the new generation, which never saw them, has it from somebody else. */
async function* wordRows(table: string, old: Snapshot, fresh: Snapshot, { words }: Traces): AsyncIterable<Row> {
  const isSuspect = (key: string): boolean => words.has(key) || key.split(" ").every((word) => words.has(word));
  for await (const rows of inBatches(old.scanRows(table), KEYS_PER_READ)) {
    const suspects = rows.map(([key]) => key).filter(isSuspect);
    const others = await fresh.rows(table, suspects);
    const theirs = new Set(suspects.filter((_, place) => !others[place]));
    yield* rows.filter(([key]) => !theirs.has(key));
  }
}

function placesKept(numbers: Int32Array, { reviews }: Traces): Int32Array {
  return Int32Array.from(numbers.keys()).filter((place) => !reviews.has(numbers[place]));
}

async function* itemReviewRows(old: Snapshot, traces: Traces): AsyncIterable<Row> {
  for await (const [item, bytes] of old.scanRows(ITEM_REVIEWS.name)) {
    const reviews = ITEM_REVIEWS.decode(bytes);
    const kept = placesKept(reviews.numbers, traces);
    const dimensions = reviews.vectors.length / reviews.numbers.length;
    if (kept.length > 0) yield [item, ITEM_REVIEWS.encode(arrangeReviews(reviews, dimensions, kept))];
  }
}

async function spaceWithout(old: Snapshot, name: string, traces: Traces): Promise<Space> {
  const space = (await old.space(name)) as Space;
  if (name !== REVIEW_SPACE) return space;
  const kept = placesKept(space.keys, traces);
  return {
    ...space,
    keys: kept.map((place) => space.keys[place]),
    vectors: pickVectors(space.vectors, space.dimensions, kept),
  };
}

/** A copy of `old` without the text, ids and vectors of erased authors, or undefined if it has none of theirs. */
export async function scrubbedCopy(
  old: Snapshot,
  fresh: Snapshot,
  authors: ReadonlySet<string>,
): Promise<Draft | undefined> {
  const traces = await findTraces(old, authors);
  if (traces.users.size === 0) return undefined;
  const rowsOf = (table: string): AsyncIterable<Row> => {
    if (table === USERS.name) return keeping(old.scanRows(table), ([id]) => !traces.users.has(id));
    if (table === ITEM_REVIEWS.name) return itemReviewRows(old, traces);
    return WORD_TABLES.includes(table) ? wordRows(table, old, fresh, traces) : old.scanRows(table);
  };
  const { manifest } = old;
  const { users, reviews } = manifest.counts;
  const spaces = await Promise.all(old.spaceNames.map((name) => spaceWithout(old, name, traces)));
  return {
    manifest: {
      ...manifest,
      id: generationId(new Date(manifest.createdAt)),
      counts: { ...manifest.counts, users: users - traces.users.size, reviews: reviews - traces.reviews.size },
    },
    records: {
      reviews: keeping(old.scanRecords("reviews"), ([number]) => !traces.reviews.has(number)),
      items: old.scanRecords("items"),
    },
    tables: Object.fromEntries(old.tableNames.map((table) => [table, rowsOf(table)])),
    spaces: spaces.filter(({ keys }) => keys.length > 0),
  };
}
