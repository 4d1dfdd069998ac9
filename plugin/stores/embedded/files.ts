import { closeSync, mkdirSync, openSync } from "node:fs";
import { open, readFile, rename } from "node:fs/promises";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { FORMAT, requireKnownFormat } from "../contract/manifest.js";
import { codeOf, damaged, type StoreFile, unlessMissing } from "./failures.js";

/** The files hold customers' text. */
export const PRIVATE_FILE = 0o600;
export const PRIVATE_DIRECTORY = 0o700;

/** Makes an empty file for a library that would make it readable by all. */
export function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_DIRECTORY });
  try {
    // Exclusive, because closing an existing file would drop the locks that SQLite holds on it in this process.
    closeSync(openSync(path, "wx", PRIVATE_FILE));
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

/** Makes the names in a directory durable, which Windows does unasked. */
export async function syncDirectory(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const directory = await open(path);
  await directory.sync().finally(() => directory.close());
}

/** Replaces a small JSON file durably and in one step, adding its format and checksum. */
export async function writeChecksummed(path: string, content: unknown): Promise<void> {
  const json = JSON.stringify(content);
  const file = await open(`${path}.new`, "w", PRIVATE_FILE);
  try {
    await file.writeFile(`{"format":${FORMAT},"checksum":${crc32(json)},"content":${json}}`);
    await file.sync();
  } finally {
    await file.close();
  }
  await rename(`${path}.new`, path);
  await syncDirectory(dirname(path));
}

export async function readChecksummed<Content>(source: StoreFile): Promise<Content | undefined> {
  const text = await readFile(source.path, "utf8").catch(unlessMissing);
  return text === undefined ? undefined : parseChecksummed(source, text);
}

export function parseChecksummed<Content>(source: StoreFile, text: string): Content {
  let parsed: { format: number; checksum: number; content: Content };
  try {
    parsed = JSON.parse(text);
  } catch {
    throw damaged(source, "is not JSON");
  }
  if (!Number.isInteger(parsed?.format) || parsed.format < 1) throw damaged(source, "states no format");
  requireKnownFormat(parsed.format, `${source.subject} (${source.path})`);
  if (parsed.checksum !== crc32(JSON.stringify(parsed.content ?? null))) throw damaged(source);
  return parsed.content;
}
