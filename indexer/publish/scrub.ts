import { inBatches } from "../../plugin/common/async.js";
import { RevectorError } from "../../plugin/common/errors.js";
import { isItemSpace } from "../../plugin/domains/spaces.js";
import { Table } from "../../plugin/generation/table.js";
import { pickVectors } from "../../plugin/numeric/vectors.js";
import type { GenerationDraft, Snapshot, Space, TableRow } from "../../plugin/stores/contract/store.js";
import { termsOf } from "../../plugin/text/terms.js";
import { tokenize } from "../../plugin/text/tokens.js";
import { USERS } from "../../plugin/users/history.js";
import { generationId } from "./draft.js";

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
async function* wordRows(table: string, old: Snapshot, fresh: Snapshot, { words }: Traces): AsyncIterable<TableRow> {
  const isSuspect = (key: string): boolean => words.has(key) || key.split(" ").every((word) => words.has(word));
  for await (const rows of inBatches(old.scanRows(table), KEYS_PER_READ)) {
    const suspects = rows.map(([key]) => key).filter(isSuspect);
    const others = await fresh.rows(table, suspects);
    const theirs = new Set(suspects.filter((_, index) => !others[index]));
    yield* rows.filter(([key]) => !theirs.has(key));
  }
}

async function* rowsWithout(name: string, old: Snapshot, fresh: Snapshot, traces: Traces): AsyncIterable<TableRow> {
  const table = Table.declared.get(name);
  // Copying it could leak what was erased. A damaged generation is not kept for a rollback.
  if (!table) throw new RevectorError("damaged", `Generation ${old.manifest.id} has the unknown table "${name}".`);
  const { erasure } = table;
  if (erasure === "no user data") return yield* old.scanRows(name);
  if (erasure === "keyed by word") return yield* wordRows(name, old, fresh, traces);
  for await (const [key, bytes] of old.scanRows(name)) {
    const value = table.decode(bytes);
    const kept = erasure(value, key, traces);
    if (kept !== undefined) yield [key, kept === value ? bytes : table.encode(kept)];
  }
}

/** The keys of a space are items or reviews. */
async function spaceWithout(old: Snapshot, name: string, { reviews }: Traces): Promise<Space> {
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
  const traces = await findTraces(old, authors);
  if (traces.users.size === 0) return undefined;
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
    tables: Object.fromEntries(old.tableNames.map((table) => [table, rowsWithout(table, old, fresh, traces)])),
    spaces: spaces.filter(({ keys }) => keys.length > 0),
  };
}
