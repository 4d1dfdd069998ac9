import { type Evidence, outline } from "../../plugin/ranking/evidence.js";
import { DAY_MS } from "../../plugin/ranking/model.js";
import { Ranker } from "../../plugin/ranking/ranker.js";
import { topPlaces } from "../../plugin/top.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import type { Random } from "../random.js";
import { ndcgAtTen } from "../statistics.js";
import { type Activity, reviewCount, without } from "./activity.js";
import type { Holdout } from "./holdouts.js";
import { Linker } from "./links.js";
import { describeItems } from "./traits.js";
import { findTrends, trendOn } from "./trends.js";

/** Random items join each pool, so that the network also learns to score what a filter or a search brings up. */
const STRANGERS = 4;
/** The weight of a lesson from a date cut-off, beside 1 for a next review. */
const LATER_WEIGHT = 0.4;

/** The candidates of one user, among which some of their hidden items may be. */
export interface Lesson {
  /** A row of signals for each candidate. */
  rows: Float32Array;
  /** The places of the hidden items among the candidates. */
  targets: number[];
  /** Of each target in the loss. */
  weight: number;
}

/** A next review that the network does not learn from. */
export interface Exam extends Lesson {
  /** NDCG@10 of the most reviewed items. */
  baseline: number;
}

export interface Course {
  activity: Activity;
  text: TextNeighbours;
  random: Random;
  /** A 1 for each user who gives exams and no lessons. */
  examined: Uint8Array;
  lessons: Lesson[];
  exams: Exam[];
}

/** Builds the model from this activity, and gives what serving would read for each of its users. */
function rehearse(activity: Activity, text: TextNeighbours): { ranker: Ranker; evidenceOf(user: number): Evidence } {
  const ranker = new Ranker({ ...describeItems(activity), weights: new Float32Array() });
  const [linker, trends] = [new Linker(activity, text), findTrends(activity)];
  const evidenceOf = (user: number): Evidence => {
    const [start, end] = [activity.starts[user], activity.starts[user + 1]];
    const times: number[] = [];
    for (let review = start; review < end; review++) times.push(activity.day[review] * DAY_MS);
    const history = { items: activity.item.subarray(start, end), ratings: activity.rating.subarray(start, end), times };
    const { anchors, day, seen, visit } = outline(history, ranker.model, activity.middle);
    return {
      anchors,
      day,
      seen,
      visit,
      links: anchors.map(({ item }) => linker.linksOf(item)),
      trend: trendOn(trends, day),
    };
  };
  return { ranker, evidenceOf };
}

/** Adds to the course what a model without the hidden reviews makes of the users who wrote them. */
export function addLessons(course: Course, { kind, hidden, wanted }: Holdout): void {
  if (wanted.size === 0) return;
  const activity = without(course.activity, hidden);
  const { itemCount } = activity;
  const { ranker, evidenceOf } = rehearse(activity, course.text);
  const allowed = new Uint8Array(itemCount).fill(1);
  const popular = topPlaces(
    new Int32Array(itemCount).map((_, item) => reviewCount(activity, item)),
    200,
  );
  for (const [user, items] of wanted) {
    if (course.examined[user] && kind !== "next") continue;
    const evidence = evidenceOf(user);
    const pool = ranker.candidates.pool(evidence, { allowed, excluded: evidence.seen });
    const targets = items.map((item) => pool.indexOf(item)).filter((place) => place >= 0);
    const weight = (kind === "later" ? LATER_WEIGHT : 1) / Math.sqrt(items.length);
    if (!course.examined[user] && targets.length === 0) continue;
    const seen = new Set(Array.from(evidence.seen));
    if (course.examined[user]) {
      const rows = targets.length ? ranker.signals(evidence, pool).slice() : new Float32Array();
      const listed = Array.from(popular.subarray(0, seen.size + 10)).filter((item) => !seen.has(item));
      course.exams.push({ rows, targets, weight, baseline: ndcgAtTen(listed, items) });
    } else {
      const drawn = Array.from({ length: STRANGERS }, () => Math.floor(course.random() * itemCount));
      const strangers = [...new Set(drawn)].filter((item) => !seen.has(item) && !pool.includes(item));
      const candidates = new Int32Array(pool.length + strangers.length);
      candidates.set(pool);
      candidates.set(strangers, pool.length);
      course.lessons.push({ rows: ranker.signals(evidence, candidates).slice(), targets, weight });
    }
  }
}
