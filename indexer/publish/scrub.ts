// After an erasure, the generation kept for a rollback must not hold the erased users either. This copies it without
// them: each table says how it is erased from, and nothing is retrained.

import { inBatches } from "../../plugin/common/async.js";
import { RevectorError } from "../../plugin/common/errors.js";
import { isItemSpace } from "../../plugin/domains/spaces.js";
import { type Erased, Table } from "../../plugin/generation/table.js";
import { pickVectors } from "../../plugin/numeric/vectors.js";
import type { GenerationDraft, Snapshot, Space, TableRow } from "../../plugin/stores/contract/store.js";
import { termsOf } from "../../plugin/text/terms.js";
import { tokenize } from "../../plugin/text/tokens.js";
import { USERS } from "../../plugin/users/history.js";
import { generationId } from "./draft.js";

const KEYS_PER_READ = 1_000;

/** The ids, reviews and words of the erased users in one generation. */
interface ErasedData extends Erased {
  words: Set<string>;
}

async function findErased(snapshot: Snapshot, authors: ReadonlySet<string>): Promise<ErasedData> {
  const erased = { users: new Set<string>(), reviews: new Set<number>(), words: new Set<string>() };
  for await (const [id, bytes] of snapshot.scanRows(USERS.name)) {
    const { author, reviews } = USERS.decode(bytes);
    if (!authors.has(author)) continue;
    erased.users.add(id);
    for (const number of reviews) erased.reviews.add(number);
    for (const review of await snapshot.records("reviews", reviews)) {
      const text = `${review?.title ?? ""}\n${review?.text ?? ""}`;
      for (const word of [...tokenize(text), ...termsOf(text, snapshot.manifest.language)]) erased.words.add(word);
    }
  }
  return erased;
}

async function* filtered<Entry>(
  entries: AsyncIterable<Entry>,
  isKept: (entry: Entry) => boolean,
): AsyncIterable<Entry> {
  for await (const entry of entries) if (isKept(entry)) yield entry;
}

/** A word that an erased user wrote stays only if the new generation, trained without them, has it too. */
async function* wordRows(
  table: string,
  old: Snapshot,
  fresh: Snapshot,
  { words }: ErasedData,
): AsyncIterable<TableRow> {
  const mayBeTheirs = (key: string): boolean => words.has(key) || key.split(" ").every((word) => words.has(word));
  for await (const rows of inBatches(old.scanRows(table), KEYS_PER_READ)) {
    const candidates = rows.map(([key]) => key).filter(mayBeTheirs);
    const others = await fresh.rows(table, candidates);
    const theirs = new Set(candidates.filter((_, index) => !others[index]));
    yield* rows.filter(([key]) => !theirs.has(key));
  }
}

async function* rowsWithout(name: string, old: Snapshot, fresh: Snapshot, erased: ErasedData): AsyncIterable<TableRow> {
  const table = Table.declared.get(name);
  // Copying a table that declares no erasure could leak. On "damaged", the caller keeps no rollback generation.
  if (!table) throw new RevectorError("damaged", `Generation ${old.manifest.id} has the unknown table "${name}".`);
  const { erasure } = table;
  if (erasure === "no user data") return yield* old.scanRows(name);
  if (erasure === "keyed by word") return yield* wordRows(name, old, fresh, erased);
  for await (const [key, bytes] of old.scanRows(name)) {
    const value = table.decode(bytes);
    const kept = erasure(value, key, erased);
    if (kept !== undefined) yield [key, kept === value ? bytes : table.encode(kept)];
  }
}

/** A space of items is copied whole. Any other is keyed by review, and loses the erased users' vectors. */
async function spaceWithout(old: Snapshot, name: string, { reviews }: ErasedData): Promise<Space> {
  const space = (await old.space(name)) as Space;
  if (isItemSpace(name)) return space;
  const { keys, vectors, dimensions } = space;
  const kept = Int32Array.from(keys.keys()).filter((index) => !reviews.has(keys[index]));
  return { ...space, keys: kept.map((index) => keys[index]), vectors: pickVectors(vectors, dimensions, kept) };
}

/** A copy of `old` without the text, ids and vectors of erased authors, or undefined if it has none of theirs. */
export async function scrubbedCopy(
  old: Snapshot,
  fresh: Snapshot,
  authors: ReadonlySet<string>,
): Promise<GenerationDraft | undefined> {
  const erased = await findErased(old, authors);
  if (erased.users.size === 0) return undefined;
  const { manifest } = old;
  const { users, reviews } = manifest.counts;
  const spaces = await Promise.all(old.spaceNames.map((name) => spaceWithout(old, name, erased)));
  return {
    manifest: {
      ...manifest,
      id: generationId(new Date(manifest.createdAt)),
      counts: { ...manifest.counts, users: users - erased.users.size, reviews: reviews - erased.reviews.size },
    },
    records: {
      reviews: filtered(old.scanRecords("reviews"), ([number]) => !erased.reviews.has(number)),
      items: old.scanRecords("items"),
    },
    tables: Object.fromEntries(old.tableNames.map((table) => [table, rowsWithout(table, old, fresh, erased)])),
    spaces: spaces.filter(({ keys }) => keys.length > 0),
  };
}
