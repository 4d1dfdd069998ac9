import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { INPUT_LIMITS } from "#built/indexer/sources/formats/row.js";
import { type FeatureName, READS } from "../features.js";
import { figure, worstOf } from "../measure/report.js";
import type { Row } from "../trial.js";

const CHUNK_ROWS = 10_000;

/** Compares a trial with one of a tenth of its size, from the measurements that both have made. */
export const growth: Row = async (trial, report) => {
  const { tenth, options } = trial;
  if (!tenth || !options.wants("reindex")) return;
  const against = tenth.input.name;
  const reads = (Object.keys(READS) as FeatureName[]).filter((name) => options.wants(name) && tenth.can(name));
  for (const [index, subject] of trial.subjects.entries()) {
    const small = tenth.subjects[index];
    const work = "10x the rows: reindex";
    await report.target({ work, subject, against, unit: "s", most: 12 }, async () => {
      const [ours, peer] = [await subject.reindexed(), await small.reindexed()];
      return {
        ours: ours.seconds,
        peer: peer.seconds,
        note: `${figure(ours.peakMiB / peer.peakMiB)} times the memory`,
      };
    });
    if (reads.length === 0) continue;
    await report.target({ work: "10x the rows: p50 of reads", subject, against, unit: "x", most: 2 }, async () => {
      const ratios = new Map<string, number>();
      for (const name of reads) ratios.set(name, (await subject.library(name)).p50 / (await small.library(name)).p50);
      return { ...worstOf(ratios, ""), peer: 1 };
    });
  }
};

function* csvLines(header: string, count: number): Iterable<string> {
  yield `${header}\n`;
  for (let first = 0; first < count; first += CHUNK_ROWS) {
    const line = (_: unknown, index: number): string =>
      `u${(first + index) >> 3},i${(first + index) % 9973},${1 + (index % 5)}\n`;
    yield Array.from({ length: Math.min(CHUNK_ROWS, count - first) }, line).join("");
  }
}

/** A file of one row more than the limit. */
export const limit: Row = async ({ embedded: subject, peerInput }, report) => {
  if (!subject) return;
  const file = join(peerInput.scratch, "too-large.csv");
  const kinds = [
    ["reviews", "user,item,rating", INPUT_LIMITS.rows],
    ["events", "user,item,quantity", INPUT_LIMITS.events],
  ] as const;
  for (const [kind, header, most] of kinds) {
    await report.target(
      { work: `A reindex of ${figure(most + 1, kind)}`, subject, goal: "refused", unit: "s" },
      async () => {
        await writeFile(file, csvLines(header, most + 1));
        const command = subject.cli(["reindex", `--${kind}`, file]);
        command.stdout.resume();
        const refusal = await command.ended.then(
          () => "",
          (error: Error) => error.message,
        );
        const { seconds, peakMiB } = await command.usage;
        return {
          ours: seconds,
          holds: refusal.includes(figure(most)),
          note: `peak ${figure(peakMiB, "MiB")}`,
        };
      },
    );
  }
};
