import type { Figure } from "../../plugin/generation/manifest.js";
import type { Links, RankingModel } from "../../plugin/ranking/model.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import { figure } from "../statistics.js";
import { arrange, type Log } from "./activity.js";
import { learn } from "./learn.js";
import { type Holdout, prepareLessons } from "./lessons.js";
import { Linker } from "./links.js";
import { describeItems, trends } from "./popularity.js";

export interface Material {
  log: Log;
  text: TextNeighbours;
  seed: number;
}

export function fitWeights({ log, text, seed }: Material): {
  weights: Float32Array;
  quality: Figure[];
  lessons: number;
} {
  const activity = arrange(log);
  const holdouts: Holdout[] = [
    { last: 1, cases: 20_000 },
    { share: 0.1, cases: 8_000 },
  ];
  const courses = holdouts.map((holdout) => prepareLessons({ activity, text, holdout, seed }));
  const lessons = courses.flatMap((course) => course.lessons);
  const { exams } = courses[0];
  const { weights, marks } = learn({ lessons, exams, seed });
  const names = { task: "ranking", metric: "NDCG@10", baseline: "popularity" } as const;
  const quality = exams.length
    ? [
        figure(
          names,
          marks,
          exams.map((exam) => exam.baseline),
        ),
      ]
    : [];
  return { weights, quality, lessons: lessons.length };
}

export function fitLinks({ log, text }: Material): {
  items: Omit<RankingModel, "weights">;
  links: Links[];
  trends: Map<number, Links>;
} {
  const activity = arrange(log);
  const linker = new Linker(activity, text);
  const links = Array.from({ length: log.itemCount }, (_, item) => linker.linksOf(item));
  return { items: describeItems(activity), links, trends: trends(activity) };
}
