import type { Answer, Operation } from "#built/index.js";
import { callsOf, FEATURES, type FeatureName, judgedCases } from "../features.js";
import { readCases } from "../inputs/cases.js";
import type { Answers } from "../measure/quality.js";
import { type Timing, timeCalls } from "../measure/timing.js";
import { type StoreJob, withEngine } from "./engine.js";

const COUNTED_CALLS = 20;

export interface LibraryResult extends Timing, Answers {
  /** The mean length of an answer's lists, which shows that a call without a right answer did its work. */
  length: number;
}

function lengthOf(answer: object): number {
  return Object.values(answer).reduce((sum, value) => sum + (Array.isArray(value) ? value.length : 0), 0);
}

/** Times one feature in-process, one call at a time. Quality comes after, so that it fills no cache for the timing. */
export default function library(job: StoreJob & { feature: FeatureName; mostJudged: number }): Promise<LibraryResult> {
  const cases = readCases(job.folder);
  const { operation, call, scored } = FEATURES[job.feature];
  const callAt = callsOf(job.feature, cases);
  return withEngine(job.settings, async (engine) => {
    const method = engine[operation] as (call: object) => Promise<Answer<Operation>>;
    const timing = await timeCalls((turn) => method(callAt(turn)), job);
    let length = 0;
    for (let turn = 0; turn < COUNTED_CALLS; turn++) length += lengthOf(await method(callAt(turn))) / COUNTED_CALLS;
    const answers: Answers[] = [];
    for (const [turn, one] of judgedCases(job.feature, cases).slice(0, job.mostJudged).entries()) {
      answers.push(scored?.(await method(call(one, turn, cases)), one) ?? {});
    }
    const ratings = answers[0]?.ratings && answers.flatMap(({ ratings = [] }) => ratings);
    return { ...timing, length, ratings, lists: answers.flatMap(({ lists = [] }) => lists) };
  });
}
