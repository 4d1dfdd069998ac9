// Fits the small models behind explanations, each on a sample: polarity, the weights of the item and the user in the
// expected review, and how common each opinion is in the shop.

import { Matrix, solve } from "ml-matrix";
import { opinionsOf } from "../../../plugin/explain/opinions.js";
import { PassageReader } from "../../../plugin/explain/reader.js";
import type { ExplainModel, OpinionCounts, PassageModel } from "../../../plugin/explain/tables.js";
import type { TermSum } from "../../../plugin/explain/term-sum.js";
import { groupRows, type RowGroups, rowsOf } from "../../../plugin/numeric/groups.js";
import type { Reviews } from "../../corpus/corpus.js";
import { mean } from "../../numeric/statistics.js";
import { defineTask } from "../../workers/task.js";
import { candidatesOf, type ReviewData, reviewTextAt } from "./candidates.js";
import { fitPolarity } from "./polarity.js";
import { fitShrinkage } from "./shrinkage.js";
import { evenlySpaced } from "./terms.js";

/** So many reviews are hidden in turn, each to be predicted by the passages of a few others of its item. */
const CASES = 300;
const REVIEWS_PER_CASE = 4;
/** In a case, a mean is over at most so many reviews. */
const MOST_IN_MEAN = 100;
/** Where there are few cases, the weights stay near these. */
const DEFAULT_WEIGHTS = [1, 0.75];
const PENALTY = 0.1;
/** Neither side is ever left out. */
const LEAST_WEIGHT = 0.25;
const OPINION_SAMPLE = 2_000;

/** Regresses a passage's cosine to a hidden review on its cosines to the other reviews of that item and of that user. */
function fitWeights(
  reader: PassageReader<PassageModel>,
  data: ReviewData,
  byUser: RowGroups,
  byItem: RowGroups,
): ExplainModel["weights"] {
  const { reviews, content } = data;
  const { space } = reader;
  // Rows of the cosines to the item, the user and the hidden review.
  const cosines: number[][] = [];
  for (const hidden of evenlySpaced(reviews.count, CASES)) {
    if (reviews.user[hidden] < 0) continue;
    const [ofUser, ofItem] = [rowsOf(byUser, reviews.user[hidden]), rowsOf(byItem, reviews.item[hidden])].map((rows) =>
      Array.from(rows.subarray(-MOST_IN_MEAN)).filter((row) => row !== hidden),
    );
    const candidates = candidatesOf(reader, data, ofItem, ofItem.slice(-REVIEWS_PER_CASE));
    const dotsWith = (sum: TermSum): number[] => candidates.map(({ passage }) => sum.dotText(passage));
    const columns = [
      candidates.map(({ centrality }) => centrality),
      dotsWith(space.sumOf([[space.userVector(content, ofUser), 1]])),
      dotsWith(space.sumOfRows(content, [hidden])),
    ];
    // Only the differences between one case's passages matter for the choice.
    const means = columns.map(mean);
    for (const at of candidates.keys()) cosines.push(columns.map((column, index) => column[at] - means[index]));
  }
  const product = (a: number, b: number): number => cosines.reduce((sum, row) => sum + row[a] * row[b], 0);
  const normal = new Matrix([0, 1].map((a) => [0, 1].map((b) => product(a, b)))).add(Matrix.eye(2).mul(PENALTY));
  const right = Matrix.columnVector(DEFAULT_WEIGHTS.map((weight, side) => product(side, 2) + PENALTY * weight));
  const [item, user] = solve(normal, right).to1DArray();
  return { item: Math.max(LEAST_WEIGHT, item), user: Math.max(LEAST_WEIGHT, user) };
}

function countOpinions(reader: PassageReader<PassageModel>, reviews: Reviews): OpinionCounts {
  const sample = evenlySpaced(reviews.count, OPINION_SAMPLE);
  const counts = new Map<number, number>();
  for (const row of sample) {
    const keys = new Set(opinionsOf(reader, reviewTextAt(reviews, row)).map(({ key }) => key));
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const keys = Int32Array.from(counts.keys()).sort();
  return { reviews: sample.length, keys, counts: keys.map((key) => counts.get(key) as number) };
}

interface ModelJob extends Omit<ReviewData, "shrinkage"> {
  vocabulary: Omit<PassageModel, "polarity">;
  users: number;
  items: number;
  seed: number;
}

function fitModel(job: ModelJob): { model: ExplainModel; shrinkage: Float32Array; opinions: OpinionCounts } {
  const { vocabulary, reviews } = job;
  const terms = vocabulary.terms.length;
  const reader = new PassageReader({ ...vocabulary, polarity: new Float32Array(2 * terms) }, job.scale);
  fitPolarity(reader, reviews, job.seed);
  const byItem = groupRows(reviews.item, job.items);
  const shrinkage = fitShrinkage(reader.space, terms, job.content, byItem);
  const weights = fitWeights(reader, { ...job, shrinkage }, groupRows(reviews.user, job.users), byItem);
  return { model: { ...reader.model, weights }, shrinkage, opinions: countOpinions(reader, reviews) };
}

export const fitModelTask = defineTask(import.meta.url, fitModel);
