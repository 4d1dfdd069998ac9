// A write to a SQLite file is plain data, so that either the calling thread or a writer thread can run it.

import type { Database, Statement } from "better-sqlite3";

/** A statement, run once for each row of parameters. */
export type Command = readonly [sql: string, rows: readonly (readonly unknown[])[]];

/** Durable at each commit, and what is deleted is overwritten. */
export const WRITE_SETTINGS = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON";

/** Gives a function that runs commands as one transaction. */
export function transactionsOf(database: Database): (commands: readonly Command[]) => void {
  const prepared = new Map<string, Statement<unknown[]>>();
  return database.transaction((commands: readonly Command[]) => {
    for (const [sql, rows] of commands) {
      const statement = prepared.get(sql) ?? database.prepare(sql);
      // A pragma may act when it is prepared, and not when it is run.
      if (!sql.startsWith("PRAGMA")) prepared.set(sql, statement);
      for (const row of rows) statement.run(...row);
    }
  }).immediate;
}
