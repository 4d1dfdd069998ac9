import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { job } from "../jobs/job.js";
import { CACHE, compiled, inProject } from "../measure/children.js";
import { type Cases, readCases } from "./cases.js";
import type { Origin } from "./origin.js";

/** A folder with the files that every contestant learns from, and the cases that they are asked. */
export interface Input {
  name: string;
  origin: Origin;
  folder: string;
  cases: Cases;
}

/** Changes with whatever an input is made from, so that a stale one is never reused. */
function fingerprint(origin: Origin, seed: number): string {
  const times = "files" in origin && Object.values(origin.files).map((file) => statSync(file).mtimeMs);
  const hash = createHash("sha256").update(JSON.stringify([origin, seed, times]));
  for (const folder of [compiled("inputs"), ...(times ? [] : [inProject("dist/cli/demo")])]) {
    const code = readdirSync(folder).filter((name) => name.endsWith(".js"));
    for (const name of code) hash.update(readFileSync(join(folder, name)));
  }
  return hash.digest("hex").slice(0, 12);
}

/** Made once, then cached. A user's files are named after their folder. */
export async function prepareInput(origin: Origin, seed: number): Promise<Input> {
  const folder = join(CACHE, "inputs", fingerprint(origin, seed));
  if (!existsSync(join(folder, "cases.json"))) await job("prepare", { origin, seed, folder });
  const name =
    "files" in origin
      ? basename(dirname(Object.values(origin.files)[0]))
      : `${origin.kind}:${origin.size.toLocaleString("en")}`;
  return { name, origin, folder, cases: readCases(folder) };
}
