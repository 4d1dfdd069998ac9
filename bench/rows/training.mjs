import { mse, ndcg } from "../quality.mjs";
import { figure, MIB } from "../report.mjs";

const tunedSvd = ({ stages }) => stages.tuning + stages.trainset + stages.fit;

export async function reindex(trial, report) {
  for (const subject of trial.subjects) {
    await report.timing({ work: "Reindex", subject, through: "CLI" }, async () => {
      const { seconds, bytes, publishing } = await subject.reindex();
      return { seconds, note: `peak ${figure(bytes / MIB, "MiB")}; publishing ${figure(publishing, "s")}` };
    });
    await report.timing({ work: "Reindex", subject, through: "library" }, async () => ({
      seconds: (await subject.reindex()).library,
      note: "the call inside the command",
    }));
  }
}

export async function stack(trial, report) {
  const { embedded: subject, input } = trial;
  const row = { subject, unit: "s" };
  await report.target({ ...row, work: "Whole reindex, against SVD alone", against: "Surprise", most: 1 }, async () => {
    trial.requireAffordable("stack");
    const [ours, svd] = [await subject.library("predictions"), await trial.peer("svd")];
    const note = mse(input.cases.hidden, ours.ratings, svd.ratings).text;
    return { ours: (await subject.reindex()).seconds, peer: tunedSvd(svd), note };
  });
  await report.target({ ...row, work: "Whole reindex, against a stack", against: "Python", most: 0.5 }, async () => {
    trial.requireAffordable("stack");
    const [svd, als, ppmi] = [await trial.peer("svd"), await trial.peer("als"), await trial.peer("ppmi")];
    const stages = Object.entries({ reading: svd.stages.reading, SVD: tunedSvd(svd), ...als.stages, ...ppmi.stages });
    const quality = ndcg(input.cases.hidden, (await subject.library("top10")).lists, als.lists);
    return {
      ours: (await subject.reindex()).seconds,
      peer: stages.reduce((sum, [, seconds]) => sum + seconds, 0),
      note: `${quality.text}; ${stages.map(([name, seconds]) => `${name} ${figure(seconds, "s")}`).join(", ")}`,
    };
  });
}

export async function publish({ elasticsearch: subject }, report) {
  if (!subject) return;
  await report.target({ work: "Publishing", subject, against: "bare bulk load", unit: "s", most: 1.25 }, async () => {
    const { seconds, count } = await subject.job("elasticsearch", { task: "bulk", recording: subject.recording });
    return {
      // Again, so that both find the node warmed up, and neither records its requests.
      ours: (await subject.runReindex(["peak"])).publishing,
      peer: seconds,
      note: `${count.toLocaleString("en")} documents`,
    };
  });
}
