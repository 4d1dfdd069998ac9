// A backup file is gzipped JSON Lines: a header with the secret, a line for each journal entry and each live event, and
// a last line that counts them. That count and gzip's checksum show a file that was cut short or changed.

import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { type FileHandle, open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import { awaitedLater } from "../../plugin/common/async.js";
import { RevectorError } from "../../plugin/common/errors.js";
import type { StoredEvent } from "../../plugin/stores/contract/events.js";
import type { JournalEntry } from "../../plugin/stores/contract/journal.js";
import { FORMAT, requireKnownFormat } from "../../plugin/stores/contract/manifest.js";
import { PRIVATE_FILE, syncDirectory } from "../../plugin/stores/embedded/files.js";

const versionSchema = z.object({ revector: z.literal("backup"), format: z.int() });
const headerSchema = z.object({ createdAt: z.iso.datetime(), secret: z.string().min(1) });
const entrySchema = z.object({ key: z.string().max(128), owner: z.string().optional(), body: z.string() });
const changeSchema = z.object({ kind: z.string(), at: z.number() });
const eventSchema = z.object({ key: z.string(), item: z.string(), type: z.string(), at: z.number(), time: z.number() });

export type BackupHeader = z.infer<typeof headerSchema>;
export type BackupRow = { entry: JournalEntry; event?: never } | { event: StoredEvent; entry?: never };

function unsound(path: string, problem: string, cause?: unknown): RevectorError {
  return new RevectorError("damaged", `${path} ${problem}.`, { cause });
}

/** The file appears whole and durable, or an earlier one of its name stays as it was. */
export async function writeBackup(
  path: string,
  header: BackupHeader,
  rows: AsyncIterable<BackupRow[]>,
  signal?: AbortSignal,
): Promise<void> {
  const lineOf = (value: object): string => `${JSON.stringify(value)}\n`;
  async function* text(): AsyncIterable<string> {
    yield lineOf({ revector: "backup", format: FORMAT, ...header });
    let count = 0;
    for await (const page of rows) {
      yield page.map(lineOf).join("");
      count += page.length;
    }
    yield lineOf({ end: count });
  }
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    const file = createWriteStream(partial, { flags: "wx", mode: PRIVATE_FILE, flush: true });
    await pipeline(text, createGzip(), file, { signal });
    await rename(partial, path);
  } catch (error) {
    const { syscall, code } = error as NodeJS.ErrnoException;
    throw syscall ? new RevectorError("invalid", `Cannot write the backup ${path}: ${code}.`) : error;
  } finally {
    await rm(partial, { force: true });
  }
  await syncDirectory(dirname(path));
}

/** A read stream would close the file at its end. */
async function* bytesOf(file: FileHandle): AsyncIterable<Buffer> {
  for (let position = 0; ; ) {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(2 ** 16), position });
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

async function* linesOf(file: FileHandle): AsyncGenerator<string> {
  const text = createGunzip().setEncoding("utf8");
  // Its failure reaches the loop through `text`.
  awaitedLater(pipeline(bytesOf(file), text));
  let rest = "";
  for await (const chunk of text) {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    yield* lines;
  }
}

async function readHeader(file: FileHandle, path: string): Promise<BackupHeader> {
  const lines = linesOf(file);
  try {
    const header = JSON.parse((await lines.next()).value);
    requireKnownFormat(versionSchema.parse(header).format, `The backup ${path}`);
    return headerSchema.parse(header);
  } catch (cause) {
    throw cause instanceof RevectorError ? cause : unsound(path, "is damaged, or is no backup of Revector's", cause);
  } finally {
    await lines.return(undefined);
  }
}

async function* readRows(file: FileHandle, path: string, signal?: AbortSignal): AsyncIterable<BackupRow> {
  let [count, end] = [0, -1];
  const lines = linesOf(file);
  try {
    await lines.next();
    for await (const line of lines) {
      signal?.throwIfAborted();
      const row = JSON.parse(line);
      end = row.end ?? -1;
      if (end >= 0) continue;
      if (row.entry) changeSchema.parse(JSON.parse(entrySchema.parse(row.entry).body));
      else eventSchema.parse(row.event);
      count++;
      yield row;
    }
    if (end !== count) throw new Error("The last line does not count the others.");
  } catch (cause) {
    throw signal?.aborted ? cause : unsound(path, "is damaged or cut short", cause);
  }
}

export interface Backup extends BackupHeader {
  /** The file is known to be sound only once this has ended. */
  rows(): AsyncIterable<BackupRow>;
}

/** Keeps a backup open for a job, so that every scan reads the same file, even if a later one takes its name. */
export async function withBackup<Value>(
  { file: path, signal }: { file: string; signal?: AbortSignal },
  job: (backup: Backup) => Promise<Value>,
): Promise<Value> {
  const file = await open(path).catch(({ code }) => {
    throw new RevectorError("invalid", `Cannot read the backup ${path}: ${code}.`);
  });
  try {
    return await job({ ...(await readHeader(file, path)), rows: () => readRows(file, path, signal) });
  } finally {
    await file.close();
  }
}
