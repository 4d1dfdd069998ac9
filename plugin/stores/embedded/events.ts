import type { Database, Statement } from "better-sqlite3";
import { DAY_MS } from "../../rows/time.js";
import type { DailyCount, EventLog, StoredEvent } from "../contract/events.js";
import { FORMAT } from "../contract/manifest.js";
import type { StoreFile } from "./failures.js";
import { SqliteFile } from "./sqlite.js";

const PAGE = 5_000;
/** Counting blocks the event loop, so only this many of the latest events of each type are counted. */
const MOST_COUNTED = 20_000;
const COUNTED_TYPES = ["view", "cart", "purchase"];

// The indexed columns repeat fields of `body`. A replaced event gets a new `sequence`, as if it had just arrived.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS events (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    user TEXT, session TEXT, "order" TEXT,
    type TEXT NOT NULL, at INTEGER NOT NULL, item TEXT NOT NULL, day INTEGER NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS events_by_user ON events (user, at) WHERE user IS NOT NULL;
  CREATE INDEX IF NOT EXISTS events_by_session ON events (session, at) WHERE session IS NOT NULL;
  CREATE INDEX IF NOT EXISTS guests_by_order ON events ("order") WHERE user IS NULL AND "order" IS NOT NULL;
  CREATE INDEX IF NOT EXISTS events_by_arrival ON events (type, at);
  PRAGMA user_version = ${FORMAT};`;

interface Statements {
  replace: Statement<unknown[]>;
  add: Statement<unknown[]>;
  remove: Statement<[string]>;
  latest: Record<"user" | "session", Statement<[string, number, number], string>>;
  counts: Statement<[string, number], DailyCount>;
  page: Statement<[number], { sequence: number; body: string }>;
}

function setUp(database: Database, format: number): Statements {
  if (format === 0) database.transaction(() => database.exec(SCHEMA)).immediate();
  const latest = (column: string): Statements["latest"]["user"] =>
    database
      .prepare<[string, number, number], string>(
        `SELECT body FROM events WHERE ${column} = ? AND at > ? ORDER BY at DESC, sequence DESC LIMIT ?`,
      )
      .pluck();
  return {
    add: database.prepare("INSERT OR IGNORE INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
    remove: database.prepare("DELETE FROM events WHERE key = ?"),
    replace: database.prepare("REPLACE INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
    latest: { user: latest("user"), session: latest("session") },
    counts: database.prepare(`
      SELECT item, type, day, count(*) AS count
      FROM (SELECT item, type, day FROM events WHERE type = ? AND at > ? ORDER BY at DESC LIMIT ${MOST_COUNTED})
      GROUP BY item, day`),
    page: database.prepare(`SELECT sequence, body FROM events WHERE sequence > ? ORDER BY sequence LIMIT ${PAGE}`),
  };
}

/** A SQLite file of its own, which only the first event creates. */
export class EmbeddedEventLog implements EventLog {
  private readonly file: SqliteFile<Statements>;

  constructor(file: StoreFile) {
    this.file = new SqliteFile(file, setUp);
  }

  append(events: readonly StoredEvent[]): Promise<void> {
    return this.write("replace", events);
  }

  addMissing(events: readonly StoredEvent[]): Promise<void> {
    return this.write("add", events);
  }

  async latest(by: "user" | "session", id: string, limit: number, after = 0): Promise<StoredEvent[]> {
    if (!this.file.exists) return [];
    return (await this.file.read(({ latest }) => latest[by].all(id, after, limit)))
      .map((body) => JSON.parse(body))
      .reverse();
  }

  async countsAfter(at: number): Promise<DailyCount[]> {
    if (!this.file.exists) return [];
    return this.file.read(({ counts }) => COUNTED_TYPES.flatMap((type) => counts.all(type, at)));
  }

  async *scan(): AsyncIterable<StoredEvent[]> {
    for (let after = 0; this.file.exists; ) {
      const rows = await this.file.read(({ page }) => page.all(after));
      if (rows.length > 0) yield rows.map(({ body }) => JSON.parse(body));
      if (rows.length < PAGE) return;
      after = rows[PAGE - 1].sequence;
    }
  }

  async remove(keys: readonly string[]): Promise<void> {
    if (keys.length > 0) await this.file.write(({ remove }) => keys.map((key) => remove.run(key)));
  }

  async forget(user: string): Promise<void> {
    if (!this.file.exists) return;
    await this.file.write((_, database) => {
      for (const column of ["session", '"order"']) {
        const theirs = `SELECT ${column} FROM events WHERE user = ?`;
        database.prepare(`DELETE FROM events WHERE user IS NULL AND ${column} IN (${theirs})`).run(user);
      }
      database.prepare("DELETE FROM events WHERE user = ?").run(user);
    });
  }

  async purge(): Promise<void> {
    if (this.file.exists) await this.file.purge();
  }

  close(): Promise<void> {
    return this.file.close();
  }

  private async write(how: "replace" | "add", events: readonly StoredEvent[]): Promise<void> {
    if (events.length === 0) return;
    await this.file.write(({ [how]: insert }) => {
      for (const event of events) {
        const { key, user = null, session = null, order = null, type, at, item, time } = event;
        insert.run(key, user, session, order, type, at, item, Math.floor(time / DAY_MS), JSON.stringify(event));
      }
    });
  }
}
