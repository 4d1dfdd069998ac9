import type { Metric } from "../../../plugin/stores/contract/manifest.js";
import { seededRandom } from "../../numeric/random.js";
import { metricOf } from "../../numeric/statistics.js";
import { defineTask } from "../../workers/task.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import { addExamples, type RankingDataset } from "./examples.js";
import { holdouts } from "./holdouts.js";
import { arrange, type InteractionLog } from "./interactions.js";
import { describeItems, type ItemModel } from "./item-features.js";
import type { LinkRows } from "./link-rows.js";
import { Linker } from "./links.js";
import { learn, mark } from "./network.js";
import { findTrends, type Trends } from "./trends.js";

/** The share of users on whom quality is measured. */
const EXAMINED = 0.1;

/** What the two tasks of this module are given. */
export interface RankingInput {
  log: InteractionLog;
  text: TextNeighbours;
  /** A 1 for each item of the catalogue. */
  listed: Uint8Array;
  seed: number;
}

/** Learns how to weigh the signals, on models built without the reviews that they are to foresee. */
export function fitWeights({ log, text, seed }: RankingInput): {
  weights: Float32Array;
  quality: Metric[];
  lessons: number;
} {
  const [activity, random] = [arrange(log), seededRandom(seed)];
  const examined = new Uint8Array(log.userCount).map(() => (random() < EXAMINED ? 1 : 0));
  const course: RankingDataset = { activity, text, random, examined, lessons: [], exams: [] };
  for (const holdout of holdouts(activity, random)) addExamples(course, holdout);
  const { lessons, exams } = course;
  const network = learn(lessons, random);
  const [marks, baselines] = [exams.map((exam) => mark(network, exam)), exams.map((exam) => exam.baseline)];
  const names = { task: "ranking", metric: "NDCG@10", baseline: "popularity" } as const;
  const quality = exams.length ? [metricOf(names, marks, baselines)] : [];
  return { weights: network.arrays.weights.slice(), quality, lessons: lessons.length };
}

export const fitWeightsTask = defineTask(import.meta.url, fitWeights);

/** Builds the signals that are served, from every review. */
export function fitSignals({ log, text, listed }: RankingInput): { items: ItemModel; links: LinkRows; trends: Trends } {
  const activity = arrange(log);
  return {
    items: describeItems(activity),
    links: new Linker(activity, text, listed).all(),
    trends: findTrends(activity),
  };
}

export const fitSignalsTask = defineTask(import.meta.url, fitSignals);
