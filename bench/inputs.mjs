import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { CACHE, job, pathOf } from "./children.mjs";

const BODY_BYTES = 500;

export function readCases(folder) {
  return JSON.parse(readFileSync(join(folder, "cases.json"), "utf8"));
}

/** Changes with whatever an input is made from, so that a stale one is never reused. */
function fingerprint(origin) {
  const generator = pathOf("../dist/cli/demo");
  const code = readdirSync(generator).filter((name) => name.endsWith(".js"));
  const hash = createHash("sha256").update(JSON.stringify([origin, origin.file && statSync(origin.file).mtimeMs]));
  for (const file of [pathOf("jobs/prepare.mjs"), ...code.map((name) => join(generator, name))]) {
    hash.update(readFileSync(file));
  }
  return hash.digest("hex").slice(0, 12);
}

/** The files that every contestant learns from, and the cases that they are asked. Made once, then cached. */
export async function prepareInput({ file, size, seed }) {
  const origin = file ? { file: resolve(file), seed } : { size, seed, bodyBytes: BODY_BYTES };
  const folder = join(CACHE, "inputs", fingerprint(origin));
  if (!existsSync(join(folder, "cases.json"))) await job("prepare", { ...origin, folder });
  const cases = readCases(folder);
  const reviews = cases.reviews.toLocaleString("en");
  return { name: file ? `${basename(file)} (${reviews})` : reviews, size, folder, cases };
}
