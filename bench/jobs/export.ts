import { PassThrough } from "node:stream";
import { exportTo } from "#built/index.js";
import { timeLines } from "../measure/timing.js";
import type { StoreJob } from "./engine.js";

export default async function exportLists({ settings, seconds }: StoreJob): Promise<{ rate: number }> {
  const stream = new PassThrough();
  const exported = exportTo(() => stream, settings).catch((error: Error) => {
    // Reading stops at the time limit, which aborts the export.
    if (error.name !== "AbortError") throw error;
  });
  const [timing] = await Promise.all([timeLines(stream, seconds), exported]);
  return timing;
}
