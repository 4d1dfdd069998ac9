import type { Database, Statement } from "better-sqlite3";
import { mapYielding, yieldToEventLoop } from "../../common/async.js";
import { DAY_MS } from "../../rows/time.js";
import type { DailyCount, EventLog, StoredEvent } from "../contract/events.js";
import { FORMAT } from "../contract/manifest.js";
import type { StoreFile } from "./failures.js";
import { SqliteFile } from "./sqlite.js";
import type { Command } from "./transaction.js";

const PAGE = 5_000;
/** Most calls ask for events, so the file is looked for only this often. */
const LOOK_MS = 10;
/** Only this many of the latest events of each type are counted, a few at a time. */
const MOST_COUNTED = 20_000;
const COUNTED_AT_ONCE = 400;
const COUNTED_TYPES = ["view", "cart", "purchase"] as const;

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

type Counted = [item: string, day: number, at: number, sequence: number];

interface Statements {
  latest: Record<"user" | "session", Statement<[string, number, number], string>>;
  /** The events of a type, the latest first, between a time and an event's time and sequence. */
  counted: Statement<[string, number, number, number], Counted>;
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
    latest: { user: latest("user"), session: latest("session") },
    counted: database
      .prepare<[string, number, number, number], Counted>(`
        SELECT item, day, at, sequence FROM events WHERE type = ? AND at > ? AND (at, sequence) < (?, ?)
        ORDER BY at DESC, sequence DESC LIMIT ${COUNTED_AT_ONCE}`)
      .raw(),
    page: database.prepare(`SELECT sequence, body FROM events WHERE sequence > ? ORDER BY sequence LIMIT ${PAGE}`),
  };
}

/** A SQLite file of its own, which only the first event creates. */
export class EmbeddedEventLog implements EventLog {
  private readonly file: SqliteFile<Statements>;

  constructor(file: StoreFile) {
    this.file = new SqliteFile(file, setUp, LOOK_MS);
  }

  append(events: readonly StoredEvent[]): Promise<void> {
    return this.write("REPLACE", events);
  }

  addMissing(events: readonly StoredEvent[]): Promise<void> {
    return this.write("INSERT OR IGNORE", events);
  }

  async latest(by: "user" | "session", id: string, limit: number, after = 0): Promise<StoredEvent[]> {
    if (!this.file.exists) return [];
    return (await this.file.read(({ latest }) => latest[by].all(id, after, limit)))
      .map((body) => JSON.parse(body))
      .reverse();
  }

  async countsAfter(at: number): Promise<DailyCount[]> {
    const counts: DailyCount[][] = [];
    for (const type of this.file.exists ? COUNTED_TYPES : []) counts.push(await this.countsOfType(type, at));
    return counts.flat();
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
    if (keys.length > 0) await this.file.write(["DELETE FROM events WHERE key = ?", keys.map((key) => [key])]);
  }

  async forget(user: string): Promise<void> {
    if (!this.file.exists) return;
    const guestsIn = (column: string): string =>
      `DELETE FROM events WHERE user IS NULL AND ${column} IN (SELECT ${column} FROM events WHERE user = ?)`;
    const deletions = [guestsIn("session"), guestsIn('"order"'), "DELETE FROM events WHERE user = ?"];
    await this.file.write(...deletions.map((sql): Command => [sql, [[user]]]));
  }

  async purge(): Promise<void> {
    if (this.file.exists) await this.file.purge();
  }

  close(): Promise<void> {
    return this.file.close();
  }

  private async countsOfType(type: DailyCount["type"], after: number): Promise<DailyCount[]> {
    const counts = new Map<string, DailyCount>();
    let before: [at: number, sequence: number] = [Number.MAX_SAFE_INTEGER, 0];
    for (let seen = 0; seen < MOST_COUNTED; seen += COUNTED_AT_ONCE) {
      const rows = await this.file.read(({ counted }) => counted.all(type, after, ...before));
      for (const [item, day, at, sequence] of rows) {
        const key = `${day} ${item}`;
        const total = counts.get(key) ?? { item, type, day, count: 0 };
        if (total.count++ === 0) counts.set(key, total);
        before = [at, sequence];
      }
      if (rows.length < COUNTED_AT_ONCE) break;
      await yieldToEventLoop();
    }
    return [...counts.values()];
  }

  private async write(verb: "REPLACE" | "INSERT OR IGNORE", events: readonly StoredEvent[]): Promise<void> {
    if (events.length === 0) return;
    const rows = await mapYielding(events, (event) => {
      const { key, user = null, session = null, order = null, type, at, item, time } = event;
      return [key, user, session, order, type, at, item, Math.floor(time / DAY_MS), JSON.stringify(event)];
    });
    await this.file.write([`${verb} INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, rows]);
  }
}
