import { join } from "node:path";
import { INPUT_LIMITS } from "../../dist/indexer/sources/formats/row.js";
import { job } from "../children.mjs";
import { FEATURES } from "../features.mjs";
import { figure, MIB } from "../report.mjs";

/** Compares a trial with one of a tenth of its size, from the measurements that both have made. */
export async function growth(small, large, report) {
  for (const [place, subject] of large.subjects.entries()) {
    const compare = (what, unit, most, read) =>
      report.target({ work: `10x the reviews: ${what}`, subject, against: small.input.name, unit, most }, async () => ({
        ours: await read(subject, large),
        peer: await read(small.subjects[place], small),
      }));
    if (large.wants("reindex")) {
      await compare("reindex time", "s", 13, async (of) => (await of.reindex()).seconds);
      await compare("reindex memory", "MiB", 10, async (of) => (await of.reindex()).bytes / MIB);
    }
    if (large.wants("memory")) {
      await compare("server memory", "MiB", 10, async (of, trial) => (await trial.http(of)).bytes / MIB);
    }
    for (const feature of large.reads.filter((name) => large.wants(name))) {
      const what = `p50 of ${FEATURES[feature].label.toLowerCase()}`;
      await compare(what, "ms", 2, async (of) => (await of.library(feature)).p50);
    }
  }
}

export async function limit({ embedded: subject, input, scratch }, report) {
  if (input.size !== INPUT_LIMITS.rows) return;
  await report.target({ work: "The largest input", subject, goal: "completes", unit: "s" }, async () => {
    const { seconds, bytes } = await subject.reindex();
    return { ours: seconds, note: `default Node flags; peak ${figure(bytes / MIB, "MiB")}` };
  });
  await report.target({ work: "One review more", subject, goal: "refused", unit: "s" }, async () => {
    const { message, seconds } = await job("refusal", { dataDir: join(scratch, "refused"), rows: input.size + 1 });
    return { ours: seconds, note: message, holds: message !== undefined };
  });
}
