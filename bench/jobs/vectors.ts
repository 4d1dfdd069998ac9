import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { RevectorError } from "#built/index.js";
import { readCases, readRows } from "../inputs/cases.js";
import type { ItemRow } from "../inputs/rows.js";
import { type StoreJob, withEngine } from "./engine.js";

const QUERIES = 500;

export interface SavedVectors {
  /** The vectors of all items as 32-bit floats, beginning with those that were asked about. */
  file: string;
  dimensions: number;
  /** For each item asked about, the scores of its similar items. */
  scores: number[][];
}

/** Saves the vectors that similar items are found by, so that hnswlib can search the same. */
export default function vectors({ settings, folder, scratch }: StoreJob): Promise<SavedVectors> {
  const all = readRows<ItemRow>(join(folder, "items.jsonl")).map(({ id }) => id);
  return withEngine(settings, async (engine) => {
    const [rows, scores]: [Buffer[], number[][]] = [[], []];
    for (const item of new Set([...readCases(folder).listed, ...all])) {
      const found = await engine.vectors({ item }).catch((error) => {
        if (!(error instanceof RevectorError && error.code === "not-found")) throw error;
      });
      if (!found) continue;
      rows.push(Buffer.from(Float32Array.from(found.vector).buffer));
      if (scores.length < QUERIES) scores.push((await engine.similar({ item })).items.map(({ score }) => score));
    }
    const file = join(scratch, "vectors.bin");
    writeFileSync(file, Buffer.concat(rows));
    return { file, dimensions: rows[0].length / Float32Array.BYTES_PER_ELEMENT, scores };
  });
}
