// Each feature's time through the library and HTTP, and its rate beside its peers'.

import { FILTERS } from "../calls.js";
import { FEATURES, type FeatureName, FILTERED, judgedCases } from "../features.js";
import { CONNECTIONS } from "../measure/load.js";
import { qualityOf } from "../measure/quality.js";
import { figure, joined, worstOf } from "../measure/report.js";
import type { Subject } from "../subject.js";
import type { Row } from "../trial.js";
import { PEERS } from "./peers.js";

async function qualityNote(subject: Subject, feature: FeatureName): Promise<string> {
  const answers = await subject.library(feature);
  const quality = qualityOf(judgedCases(feature, subject.input.cases), answers);
  return quality?.text ?? (answers.length > 0 ? `mean length ${figure(answers.length)}` : "");
}

export function timed(feature: FeatureName): Row {
  const work = FEATURES[feature].label;
  return async (trial, report) => {
    if (!trial.can(feature)) return;
    for (const subject of trial.subjects) {
      await report.timing({ work, subject, through: "library" }, async () => ({
        ...(await subject.library(feature)),
        note: await qualityNote(subject, feature),
      }));
      await report.timing({ work, subject, through: `HTTP, ${CONNECTIONS} at once` }, async () => {
        const timing = await subject.http(feature);
        return { ...timing, note: `the load generator used ${timing.callerCores.toFixed(2)} of a core` };
      });
    }

    const { embedded: subject, options, input } = trial;
    if (!subject) return;
    const peers = PEERS[feature]?.filter(({ name }) => options.wants(name)) ?? [];
    for (const { against, through, least, mustBeBetter, scoredAs = feature, measure } of peers) {
      const judged = judgedCases(scoredAs, input.cases);
      const goal = mustBeBetter && judged.length > 0 ? "at a higher NDCG" : undefined;
      const where = through === "http" ? "over HTTP" : "in-process";
      await report.target({ work: `${work}, ${where}`, subject, against, unit: "/s", least, goal }, async () => {
        const [ours, theirs] = [await subject[through](feature), await measure(trial, subject)];
        const quality = qualityOf(judged, await subject.library(scoredAs), theirs);
        const holds = !goal || quality?.isBetter === true;
        return { ours: ours.rate, peer: theirs.rate, holds, note: joined([quality?.text, theirs.note]) };
      });
    }
  };
}

/** The mean time of a call with its worst kind of new filter, against the same call without one. */
export const filters: Row = async (trial, report) => {
  for (const feature of FILTERED.filter((name) => trial.can(`${name}-brand`))) {
    for (const subject of trial.subjects) {
      const work = `${FEATURES[feature].label}, with a filter never seen before`;
      await report.target({ work, subject, against: "no filter", unit: "ms", most: 5 }, async () => {
        const meanOf = async (name: FeatureName): Promise<number> => 1000 / (await subject.library(name)).rate;
        const times = new Map<string, number>();
        for (const kind of Object.keys(FILTERS) as (keyof typeof FILTERS)[]) {
          times.set(FILTERS[kind].label, await meanOf(`${feature}-${kind}`));
        }
        return { ...worstOf(times, "ms"), peer: await meanOf(feature) };
      });
    }
  }
};
