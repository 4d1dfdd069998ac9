import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Database } from "better-sqlite3";
import { RevectorError } from "../../common/errors.js";
import { requireKnownFormat } from "../contract/manifest.js";
import { sqlite } from "./addons.js";
import { codeOf, DENIED, damaged, explained, type StoreFile } from "./failures.js";
import { createPrivately } from "./files.js";
import { type Command, transactionsOf, WRITE_SETTINGS } from "./transaction.js";
import { WriterThread } from "./writer-thread.js";

const BUSY_TIMEOUT_MS = 30_000;
/** A process that writes no more rows than this is spared the cost of starting a thread. */
const ROWS_WITHOUT_THREAD = 100;

/** The bytes of SQLite's header that are 2 in a file with a write-ahead log, and 1 in one without. */
const LOG_MODE_BYTES = [18, 20] as const;

interface OpenFile<Statements> {
  database: Database;
  inode?: number;
  openedAt: number;
  statements: Statements;
  transact(commands: readonly Command[]): void;
  /** Set when `database` is a copy in memory: the file's `version` at the time. */
  copyOf?: string;
}

/** A durable SQLite file that several processes share. It is opened, and created if need be, at its first use. */
export class SqliteFile<Statements> {
  private open?: OpenFile<Statements>;
  private writing: Promise<unknown> = Promise.resolve();
  /** The writes that wait for the transaction under way, and will share the next. */
  private waiting?: { commands: Command[]; done: Promise<void> };
  private rowsWritten = 0;
  private thread?: WriterThread;
  private seen: { inode?: number; until: number } = { until: 0 };

  /**
   * `setUp` makes or upgrades the tables, given the file's format (0 for a new one), and prepares the statements.
   *
   * Reads look for the file once in `lookMs`. No write is acknowledged until the file has been open for as long, so a
   * process that last found no file still misses none.
   */
  constructor(
    private readonly file: StoreFile,
    private readonly setUp: (database: Database, format: number) => Statements,
    private readonly lookMs = 0,
  ) {}

  get exists(): boolean {
    return this.open !== undefined || this.recentInode() !== undefined;
  }

  read<Result>(work: (statements: Statements, database: Database) => Result): Promise<Result> {
    return this.use(({ statements, database }) => work(statements, database));
  }

  /** Runs commands in one transaction, after those asked for before. */
  write(...commands: Command[]): Promise<void> {
    if (!this.waiting) {
      const shared: Command[] = [];
      const done = this.writing.then(() => {
        this.waiting = undefined;
        return this.commit(shared);
      });
      this.waiting = { commands: shared, done };
      this.writing = done.catch(() => {});
    }
    this.waiting.commands.push(...commands);
    return this.waiting.done;
  }

  /** Destroys what deleted rows have left in the file and in its write-ahead log. */
  async purge(): Promise<void> {
    // secure_delete misses the copies that rebalancing leaves in the unused part of a page.
    await this.read((_, database) => database.exec("VACUUM"));
    await this.read((_, database) => {
      if (database.pragma("wal_checkpoint(TRUNCATE)", { simple: true })) {
        throw Object.assign(new Error("The write-ahead log is in use."), { code: "SQLITE_BUSY" });
      }
    });
  }

  async close(): Promise<void> {
    await this.writing;
    await this.thread?.close();
    this.open?.database.close();
    this.open = undefined;
  }

  private async commit(commands: Command[]): Promise<void> {
    for (const [, rows] of commands) this.rowsWritten += rows.length;
    // A write always looks whether the file is still there.
    this.seen.until = 0;
    await this.use(({ transact, copyOf }) => {
      if (copyOf || this.rowsWritten <= ROWS_WITHOUT_THREAD) return transact(commands);
      this.thread ??= new WriterThread(this.file.path);
      return this.thread.run(commands);
    });
    while (this.open && performance.now() < this.open.openedAt + this.lookMs) await setTimeout(1);
  }

  /** Retries while another process holds the file. SQLite's own wait would block the event loop. */
  private async use<Result>(work: (open: OpenFile<Statements>) => Result | Promise<Result>): Promise<Result> {
    const deadline = Date.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      try {
        this.open ??= this.connect();
        while (this.open.copyOf && this.open.copyOf !== this.version()) {
          const stale = this.open.database;
          this.open = this.connect();
          stale.close();
        }
        if (this.open.inode !== this.recentInode()) {
          const message = `${this.file.path} was removed or replaced while in use. Restart Revector.`;
          throw new RevectorError("unavailable", message);
        }
        return await work(this.open);
      } catch (error) {
        if (/^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error))) throw damaged(this.file, "cannot be read");
        if (!codeOf(error).startsWith("SQLITE_BUSY") || Date.now() > deadline)
          throw explained(error, dirname(this.file.path));
        await setTimeout(1 + 4 * Math.random());
      }
    }
  }

  /**
   * SQLite reads a file only with its write-ahead log beside it, and cannot make one in a read-only directory. Without
   * a log no writer has the file open and it is whole, so a copy in memory serves until a writer comes.
   */
  private connect(): OpenFile<Statements> {
    const Sqlite = sqlite();
    const { path } = this.file;
    createPrivately(path);
    try {
      return this.prepare(new Sqlite(path, { timeout: 0 }));
    } catch (error) {
      const copyOf = this.version();
      if (!DENIED.test(codeOf(error)) || !copyOf) throw error;
      const bytes = readFileSync(path).fill(1, ...LOG_MODE_BYTES);
      return { ...this.prepare(new Sqlite(bytes, { readonly: true })), copyOf };
    }
  }

  /** Changes with the file's content. A file that has a log has none. */
  private version(): string | undefined {
    if (existsSync(`${this.file.path}-wal`)) return undefined;
    const { ino, size, mtimeMs } = statSync(this.file.path);
    return `${ino} ${size} ${mtimeMs}`;
  }

  private prepare(database: Database): OpenFile<Statements> {
    try {
      const format = database.pragma("user_version", { simple: true }) as number;
      requireKnownFormat(format, `${this.file.subject} (${this.file.path})`);
      database.exec(WRITE_SETTINGS);
      const statements = this.setUp(database, format);
      return {
        database,
        statements,
        transact: transactionsOf(database),
        inode: this.inode(),
        openedAt: performance.now(),
      };
    } catch (error) {
      database.close();
      throw error;
    }
  }

  private recentInode(): number | undefined {
    return performance.now() < this.seen.until ? this.seen.inode : this.inode();
  }

  private inode(): number | undefined {
    const seen: typeof this.seen = { until: performance.now() + this.lookMs };
    try {
      seen.inode = statSync(this.file.path).ino;
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw explained(error, dirname(this.file.path));
    }
    this.seen = seen;
    return seen.inode;
  }
}
