import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";

export const elasticsearchUrl = process.env.REVECTOR_TEST_ELASTICSEARCH;

const cleanUps = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

/** Runs after the last test of the file, latest first. */
export function atEnd(cleanUp) {
  cleanUps.push(cleanUp);
}

export function scratchDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "revector-test-"));
  atEnd(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export async function indexesOf(prefix) {
  const found = await fetch(`${elasticsearchUrl}/${prefix}*?expand_wildcards=all`);
  return Object.keys(await found.json());
}

function scratchPrefix() {
  const prefix = `test-${randomUUID().slice(0, 8)}`;
  atEnd(async () => {
    for (const index of await indexesOf(prefix)) await fetch(`${elasticsearchUrl}/${index}`, { method: "DELETE" });
  });
  return prefix;
}

/** For `describe.each`. `fresh()` names a new, empty store, which is removed after the file's tests. */
export const storesUnderTest: { name: string; fresh(): StoreSettings }[] = [
  { name: "embedded", fresh: () => ({ dataDir: join(scratchDirectory(), "data") }) },
  ...(elasticsearchUrl
    ? [{ name: "elasticsearch", fresh: () => ({ elasticsearch: elasticsearchUrl, indexPrefix: scratchPrefix() }) }]
    : []),
];
