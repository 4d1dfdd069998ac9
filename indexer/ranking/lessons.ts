import { outline } from "../../plugin/ranking/evidence.js";
import type { Links } from "../../plugin/ranking/model.js";
import { POOL, Ranker } from "../../plugin/ranking/ranker.js";
import { SIGNALS } from "../../plugin/ranking/signals.js";
import { topPlaces } from "../../plugin/top.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import { groupRows } from "../groups.js";
import { permutation, seededRandom } from "../random.js";
import { ndcgAtTen } from "../statistics.js";
import { type Activity, without } from "./activity.js";
import { Linker } from "./links.js";
import { describeItems, trends } from "./popularity.js";

/** One way to hide reviews: each user's last few, or the last share of all by date. */
export type Holdout = { last: number; cases: number } | { share: number; cases: number };

/** The candidates of one user, among which are some of their hidden items. */
export interface Lesson {
  /** A row of signals for each candidate. */
  rows: Float32Array;
  /** The places of the hidden items among the candidates. */
  targets: number[];
  /** How many items were hidden, found or not. */
  wanted: number;
  later: boolean;
}

export interface Exam extends Lesson {
  /** NDCG@10 of the most reviewed items. */
  baseline: number;
}

/** The hidden reviews, and the liked items among them that each user is to be asked for. */
function hide(activity: Activity, holdout: Holdout): { hidden: Uint8Array; wanted: Map<number, number[]> } {
  const { starts, day, rating, middle, item, user } = activity;
  const hidden = new Uint8Array(item.length);
  const wanted = new Map<number, number[]>();
  const want = (review: number): void => {
    if (rating[review] >= middle && !wanted.get(user[review])?.push(item[review]))
      wanted.set(user[review], [item[review]]);
  };
  if ("last" in holdout) {
    for (let asker = 0; asker < activity.userCount; asker++) {
      const next = starts[asker + 1] - holdout.last;
      if (next <= starts[asker]) continue;
      hidden.fill(1, next, starts[asker + 1]);
      want(next);
    }
  } else {
    const dated = day.filter((value) => !Number.isNaN(value)).sort();
    const cutOff = dated[Math.floor(dated.length * (1 - holdout.share))];
    for (let review = 0; review < item.length; review++) {
      if (!(day[review] >= cutOff)) continue;
      hidden[review] = 1;
      if (user[review] >= 0 && !(day[starts[user[review]]] >= cutOff)) want(review);
    }
  }
  return { hidden, wanted };
}

export interface Course {
  activity: Activity;
  text: TextNeighbours;
  holdout: Holdout;
  seed: number;
}

/** Hides reviews, builds the model from the rest, and puts to it the users who wrote them. */
export function prepareLessons({ activity: all, text, holdout, seed }: Course): { lessons: Lesson[]; exams: Exam[] } {
  const { hidden, wanted } = hide(all, holdout);
  const [lessons, exams]: [Lesson[], Exam[]] = [[], []];
  if (wanted.size === 0) return { lessons, exams };
  const activity = without(all, hidden);
  const { itemCount, middle, starts } = activity;
  const ranker = new Ranker({ ...describeItems(activity), weights: new Float32Array() });
  const [linker, trending] = [new Linker(activity, text), trends(activity)];
  const rows = new Array<Links | undefined>(itemCount);
  const counted = groupRows(activity.item, itemCount).starts;
  const popular = Array.from(
    topPlaces(
      counted.subarray(1).map((end, item) => end - counted[item]),
      1000,
    ),
  );
  const seenBy = new Int32Array(itemCount).fill(-1);
  const users = [...wanted.keys()];
  for (const place of permutation(users.length, seededRandom(seed)).subarray(0, holdout.cases)) {
    const user = users[place];
    const [start, end] = [starts[user], starts[user + 1]];
    const history = {
      items: activity.item.subarray(start, end),
      ratings: activity.rating.subarray(start, end),
      times: activity.time.subarray(start, end),
    };
    for (const item of history.items) seenBy[item] = user;
    const isNew = (item: number): boolean => seenBy[item] !== user;
    const asker = outline(history, { itemCount, today: ranker.model.today, middle });
    const links = asker.anchors.map(({ item }) => (rows[item] ??= linker.linksOf(item)));
    const evidence = { ...asker, links, trend: trending.get(asker.day) };
    const pool = ranker.candidates(evidence, isNew, POOL);
    const items = wanted.get(user) as number[];
    const targets = items.map((item) => pool.indexOf(item)).filter((target) => target >= 0);
    const signals = targets.length
      ? ranker.signals(evidence, pool).slice(0, pool.length * SIGNALS)
      : new Float32Array();
    const lesson = { rows: signals, targets, wanted: items.length, later: "share" in holdout };
    if (user % 10 === 0)
      exams.push({ ...lesson, baseline: ndcgAtTen(popular.slice(0, end - start + 10).filter(isNew), items) });
    else if (targets.length) lessons.push(lesson);
  }
  return { lessons, exams };
}
