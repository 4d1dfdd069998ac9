import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { Database, Statement } from "better-sqlite3";
import { RevectorError } from "../../common/errors.js";
import { FORMAT, requireKnownFormat } from "../contract/manifest.js";
import type { Journal, JournalEntry } from "../contract/store.js";
import { sqlite } from "./addons.js";
import { codeOf, damaged, explained } from "./failures.js";
import { createPrivately } from "./files.js";
import type { DataDirectory } from "./layout.js";

const PATIENCE_MS = 30_000;

// AUTOINCREMENT, so that the number of a removed entry is never given out again.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS entries (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, owner TEXT, body TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS entries_by_owner ON entries (owner) WHERE owner IS NOT NULL;
  CREATE TABLE IF NOT EXISTS secret (value TEXT NOT NULL);
  PRAGMA user_version = ${FORMAT};`;

type StoredEntry = Omit<JournalEntry, "owner"> & { sequence: number; owner: string | null };

interface Connection {
  database: Database;
  inode?: number;
  after: Statement<[number], StoredEntry>;
  insert: Statement<[string, string | null, string]>;
}

export class EmbeddedJournal implements Journal {
  private connection?: Connection;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(private readonly directory: DataDirectory) {}

  secret(): Promise<string> {
    return this.patiently(({ database }) => database.prepare("SELECT value FROM secret").pluck().get() as string);
  }

  write(entries: readonly JournalEntry[]): Promise<void> {
    return this.change(({ insert }) => {
      for (const { key, owner, body } of entries) insert.run(key, owner ?? null, body);
    });
  }

  async read(cursor: number): ReturnType<Journal["read"]> {
    if (!this.connection && !this.inode()) return { entries: [], cursor };
    const stored = await this.patiently(({ after }) => after.all(cursor));
    const entries = stored.map(({ owner, ...entry }) => (owner === null ? entry : { ...entry, owner }));
    return { entries, cursor: entries.at(-1)?.sequence ?? cursor };
  }

  forget(owner: string): Promise<void> {
    return this.change(({ database }) => database.prepare("DELETE FROM entries WHERE owner = ?").run(owner));
  }

  async purge(): Promise<void> {
    // secure_delete misses the copies that rebalancing leaves in the unused part of a page.
    await this.patiently(({ database }) => database.exec("VACUUM"));
    await this.patiently(({ database }) => {
      if (database.pragma("wal_checkpoint(TRUNCATE)", { simple: true })) {
        throw Object.assign(new Error("The write-ahead log is in use."), { code: "SQLITE_BUSY" });
      }
    });
  }

  async close(): Promise<void> {
    await this.writing;
    this.connection?.database.close();
    this.connection = undefined;
  }

  /** One transaction, after those asked for before. */
  private change(work: (connection: Connection) => void): Promise<void> {
    const done = this.writing.then(() =>
      this.patiently((connection) => {
        if (connection.inode !== this.inode()) {
          const { path } = this.directory.journal;
          throw new RevectorError("unavailable", `${path} was removed or replaced while in use. Restart Revector.`);
        }
        connection.database.transaction(work).immediate(connection);
      }),
    );
    this.writing = done.catch(() => {});
    return done;
  }

  /** SQLite's own wait for another process would hold the event loop. */
  private async patiently<Result>(work: (connection: Connection) => Result): Promise<Result> {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      try {
        this.connection ??= this.connect();
        return work(this.connection);
      } catch (error) {
        if (/^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error))) throw damaged(this.directory.journal, "cannot be read");
        if (!codeOf(error).startsWith("SQLITE_BUSY") || Date.now() > deadline)
          throw explained(error, this.directory.path);
        await setTimeout(1 + 4 * Math.random());
      }
    }
  }

  private connect(): Connection {
    const { journal } = this.directory;
    const Sqlite = sqlite();
    createPrivately(journal.path);
    const database = new Sqlite(journal.path, { timeout: 0 });
    try {
      const format = database.pragma("user_version", { simple: true }) as number;
      requireKnownFormat(format, `${journal.subject} (${journal.path})`);
      database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON");
      if (format === 0) database.transaction(() => create(database)).immediate();
      return {
        database,
        inode: this.inode(),
        after: database.prepare("SELECT sequence, key, owner, body FROM entries WHERE sequence > ? ORDER BY sequence"),
        insert: database.prepare("REPLACE INTO entries (key, owner, body) VALUES (?, ?, ?)"),
      };
    } catch (error) {
      database.close();
      throw error;
    }
  }

  private inode(): number | undefined {
    try {
      return statSync(this.directory.journal.path, { throwIfNoEntry: false })?.ino;
    } catch (error) {
      throw explained(error, this.directory.path);
    }
  }
}

function create(database: Database): void {
  database.exec(SCHEMA);
  database
    .prepare("INSERT INTO secret SELECT ? WHERE NOT EXISTS (SELECT * FROM secret)")
    .run(randomBytes(32).toString("hex"));
}
