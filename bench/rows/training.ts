import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { type FeatureName, judgedCases } from "../features.js";
import { type Answers, qualityOf } from "../measure/quality.js";
import { figure, joined, listed } from "../measure/report.js";
import type { Row, Trial } from "../trial.js";

function mebibytesIn(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return files.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0) / 2 ** 20;
}

export const reindex: Row = async ({ subjects, input }, report) => {
  for (const subject of subjects) {
    await report.timing({ work: "Reindex", subject, through: "CLI" }, async () => {
      const { seconds, cpuSeconds, peakMiB, publishing } = await subject.reindexed();
      const { dataDir } = subject.settings;
      const times = listed(Object.entries({ CPU: cpuSeconds, publishing }), "s");
      const sizes = listed(
        Object.entries({ peak: peakMiB, ...(dataDir && { "on disk": mebibytesIn(dataDir) }) }),
        "MiB",
      );
      return { seconds, note: joined([listed(Object.entries(input.cases.counts), ""), times, sizes]) };
    });
    await report.timing({ work: "Reindex", subject, through: "library" }, async () => ({
      seconds: (await subject.reindexed()).library,
      note: "the call inside the command",
    }));
  }
};

/** The scripts that together do the job of a reindex, and their answers by feature. */
interface Stack {
  scripts: { stages: Record<string, number>; cpuSeconds: number }[];
  answers: Partial<Record<FeatureName, Answers>>;
}

async function reviewStack(trial: Trial): Promise<Stack> {
  const svd = await trial.python("svd");
  const lists = await trial.python("lists", { feature: "top10" });
  return { scripts: [svd, lists, await trial.python("ppmi")], answers: { prediction: svd, top10: lists.als } };
}

async function eventStack(trial: Trial): Promise<Stack> {
  const { stages, cpuSeconds, ...answers } = await trial.python("ranker");
  return { scripts: [{ stages, cpuSeconds }], answers };
}

/** Each stack learns from one kind of rows, so an input with both has no peer. */
export const stack: Row = async (trial, report) => {
  const { embedded: subject, input } = trial;
  const { reviews, events } = input.cases.counts;
  if (!subject || reviews > 0 === events > 0) return;
  const [against, most, run] =
    reviews > 0 ? ["Surprise, implicit, PPMI", 1, reviewStack] : ["links, LightGBM", 0.5, eventStack];
  await report.target({ work: "Whole reindex", subject, against, unit: "s", most }, async () => {
    const ours = await subject.reindexed();
    const { scripts, answers } = await run(trial);
    const notes: (string | undefined)[] = [];
    for (const [feature, theirs] of Object.entries(answers) as [FeatureName, Answers][]) {
      const quality = qualityOf(judgedCases(feature, input.cases), await subject.library(feature), theirs);
      notes.push(quality && `${feature} ${quality.text}`);
    }
    const stages = scripts.flatMap((script) => Object.entries(script.stages));
    const cpuSeconds = scripts.reduce((sum, script) => sum + script.cpuSeconds, 0);
    return {
      ours: ours.seconds,
      peer: stages.reduce((sum, [, seconds]) => sum + seconds, 0),
      note: joined([
        ...notes,
        `CPU ${figure(ours.cpuSeconds)} against ${figure(cpuSeconds, "s")}`,
        listed(stages, "s"),
      ]),
    };
  });
};

export const publish: Row = async ({ subjects }, report) => {
  for (const subject of subjects) {
    const { node } = subject;
    if (!node) continue;
    await report.target(
      { work: "Publishing", subject, against: "a bare bulk load", unit: "s", most: 1.25 },
      async () => {
        await subject.reindexed();
        const { seconds, count } = await node.bulk(subject.recording);
        // Again, so that both find the node warmed up, and neither records its requests.
        return { ours: (await subject.reindex()).publishing, peer: seconds, note: figure(count, "documents") };
      },
    );
  }
};
