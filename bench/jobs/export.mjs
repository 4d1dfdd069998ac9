import { PassThrough } from "node:stream";
import { exportTo } from "../../dist/index.js";
import { timeLines } from "../timing.mjs";

export default async function exportLists({ settings, seconds }) {
  const stream = new PassThrough();
  const exported = exportTo(() => stream, settings).catch((error) => {
    // Reading stops at the time limit, which aborts the export.
    if (error.name !== "AbortError") throw error;
  });
  const [timing] = await Promise.all([timeLines(stream, seconds), exported]);
  return timing;
}
