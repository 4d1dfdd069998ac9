import type { Figure } from "../../plugin/generation/manifest.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import { seededRandom } from "../random.js";
import { figure } from "../statistics.js";
import { arrange, type Log } from "./activity.js";
import { holdouts } from "./holdouts.js";
import { learn, mark } from "./learn.js";
import { addLessons, type Course } from "./lessons.js";
import { Linker } from "./links.js";
import type { LinkRows } from "./rows.js";
import { describeItems, type ItemModel } from "./traits.js";
import { findTrends, type Trends } from "./trends.js";

/** The share of users on whom quality is measured. */
const EXAMINED = 0.1;

/** What the two tasks of this module are given. */
export interface Material {
  log: Log;
  text: TextNeighbours;
  /** A 1 for each item of the catalogue. */
  listed: Uint8Array;
  seed: number;
}

/** Learns how to weigh the signals, on models built without the reviews that they are to foresee. */
export function fitWeights({ log, text, seed }: Material): {
  weights: Float32Array;
  quality: Figure[];
  lessons: number;
} {
  const [activity, random] = [arrange(log), seededRandom(seed)];
  const examined = new Uint8Array(log.userCount).map(() => (random() < EXAMINED ? 1 : 0));
  const course: Course = { activity, text, random, examined, lessons: [], exams: [] };
  for (const holdout of holdouts(activity, random)) addLessons(course, holdout);
  const { lessons, exams } = course;
  const network = learn(lessons, random);
  const [marks, baselines] = [exams.map((exam) => mark(network, exam)), exams.map((exam) => exam.baseline)];
  const names = { task: "ranking", metric: "NDCG@10", baseline: "popularity" } as const;
  const quality = exams.length ? [figure(names, marks, baselines)] : [];
  return { weights: network.arrays.weights.slice(), quality, lessons: lessons.length };
}

/** Builds the signals that are served, from every review. */
export function fitSignals({ log, text, listed }: Material): { items: ItemModel; links: LinkRows; trends: Trends } {
  const activity = arrange(log);
  return {
    items: describeItems(activity),
    links: new Linker(activity, text, listed).all(),
    trends: findTrends(activity),
  };
}
