// The journal as a SQLite file. Each transaction also logs a random token, and a cursor holds the last one that it saw.
// An older copy of the file lacks that token however far it has grown since, so its numbers are never taken for known.

import { randomUUID } from "node:crypto";
import type { Database, Statement } from "better-sqlite3";
import {
  historyChanged,
  JOURNAL_PAGE,
  type Journal,
  type JournalCursor,
  type JournalEntry,
  type JournalPage,
  type Replacement,
  type StoredEntry,
} from "../contract/journal.js";
import { FORMAT } from "../contract/manifest.js";
import type { StoreFile } from "./failures.js";
import { SqliteFile } from "./sqlite.js";
import type { Command } from "./transaction.js";

/** A reader that sleeps through more transactions than this starts afresh. */
const TOKENS_KEPT = 10_000;
const PAGE_CHARACTERS = 2 ** 22;

// AUTOINCREMENT, so that the number of a removed entry is never given out again.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS entries (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, owner TEXT, body TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS entries_by_owner ON entries (owner) WHERE owner IS NOT NULL;
  CREATE TABLE IF NOT EXISTS secret (value TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS tokens (id INTEGER PRIMARY KEY, token TEXT NOT NULL);`;

const STATEMENTS = {
  after: "SELECT * FROM entries WHERE sequence > ? ORDER BY sequence",
  get: "SELECT * FROM entries WHERE key = ?",
  secret: "SELECT value FROM secret",
  lastToken: "SELECT id || ':' || token AS value FROM tokens ORDER BY id DESC LIMIT 1",
  hasToken: "SELECT token AS value FROM tokens WHERE id = ? AND token = ?",
};
const INSERT = "REPLACE INTO entries (key, owner, body) SELECT ?, ?, ?";
const INSERT_OVER = `${INSERT} WHERE (SELECT sequence FROM entries WHERE key = ?) IS ?`;
type Row = Omit<StoredEntry, "owner"> & { owner: string | null; value: string };
type Statements = Record<keyof typeof STATEMENTS, Statement<unknown[], Row>>;

function setUp(database: Database, format: number): Statements {
  if (format < FORMAT) {
    const stamp = format === 0 ? `PRAGMA user_version = ${FORMAT}` : "";
    database.transaction(() => database.exec(SCHEMA + stamp)).immediate();
  }
  const prepared = Object.entries(STATEMENTS).map(([name, sql]) => [name, database.prepare(sql)]);
  return Object.fromEntries(prepared);
}

function entryOf({ key, owner, body, sequence }: Row): StoredEntry {
  return owner === null ? { key, body, sequence } : { key, owner, body, sequence };
}

function columnsOf({ key, owner, body }: JournalEntry): unknown[] {
  return [key, owner ?? null, body];
}

function readPage(sql: Statements, cursor: JournalCursor): JournalPage & { isLast: boolean } {
  if (cursor.history && !sql.hasToken.get(...cursor.history.split(":"))) throw historyChanged();
  const entries: StoredEntry[] = [];
  let [characters, isLast] = [0, true];
  for (const row of sql.after.iterate(cursor.sequence)) {
    isLast = entries.length < JOURNAL_PAGE && characters < PAGE_CHARACTERS;
    if (!isLast) break;
    entries.push(entryOf(row));
    characters += row.body.length;
  }
  const sequence = entries.at(-1)?.sequence ?? cursor.sequence;
  return { entries, cursor: { sequence, history: sql.lastToken.get()?.value }, isLast };
}

export class EmbeddedJournal implements Journal {
  private readonly file: SqliteFile<Statements>;

  constructor(
    file: StoreFile,
    private readonly firstSecret: () => Promise<string>,
  ) {
    this.file = new SqliteFile(file, setUp);
  }

  async secret(): Promise<string> {
    const stored = await this.file.read((sql) => sql.secret.get());
    if (stored) return stored.value;
    const secret = await this.firstSecret();
    await this.file.write(["INSERT INTO secret SELECT ? WHERE NOT EXISTS (SELECT * FROM secret)", [[secret]]]);
    return this.secret();
  }

  setSecret(secret: string): Promise<void> {
    return this.file.write(["REPLACE INTO secret (rowid, value) VALUES (1, ?)", [[secret]]]);
  }

  write(entries: readonly JournalEntry[]): Promise<void> {
    return this.append([INSERT, entries.map(columnsOf)]);
  }

  replace(replacements: readonly Replacement[]): Promise<void> {
    const rows = replacements.map(({ entry, over }) => [...columnsOf(entry), entry.key, over?.sequence ?? null]);
    return this.append([INSERT_OVER, rows]);
  }

  async *read(from: JournalCursor): AsyncIterable<JournalPage> {
    for (let cursor = from, done = !this.file.exists; !done; ) {
      const { isLast, ...page } = await this.file.read((sql, database) => database.transaction(readPage)(sql, cursor));
      yield page;
      [cursor, done] = [page.cursor, isLast];
    }
  }

  async get(keys: readonly string[]): Promise<(StoredEntry | undefined)[]> {
    if (!this.file.exists) return keys.map(() => undefined);
    const rows = await this.file.read((sql) => keys.map((key) => sql.get.get(key)));
    return rows.map((row) => row && entryOf(row));
  }

  remove(entries: readonly StoredEntry[]): Promise<void> {
    return this.file.write(["DELETE FROM entries WHERE sequence = ?", entries.map(({ sequence }) => [sequence])]);
  }

  forget(owner: string): Promise<void> {
    return this.file.write(["DELETE FROM entries WHERE owner = ?", [[owner]]]);
  }

  purge(): Promise<void> {
    return this.file.purge();
  }

  close(): Promise<void> {
    return this.file.close();
  }

  private append(insertion: Command): Promise<void> {
    return this.file.write(
      insertion,
      ["INSERT INTO tokens (token) VALUES (?)", [[randomUUID()]]],
      ["DELETE FROM tokens WHERE id <= last_insert_rowid() - ?", [[TOKENS_KEPT]]],
      // From this release's first write on, an earlier one must refuse the journal.
      [`PRAGMA user_version = ${FORMAT}`, [[]]],
    );
  }
}
