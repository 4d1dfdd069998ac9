// Fits the small models behind explanations, each on a sample: polarity, the weights of the item and the user in the
// expected review, and how common each opinion is in the shop.

import { Matrix, solve } from "ml-matrix";
import { opinionsOf } from "../../../plugin/explain/opinions.js";
import { PassageReader, type QuotableText } from "../../../plugin/explain/reader.js";
import type { ExplainModel, OpinionCounts, PassageModel } from "../../../plugin/explain/tables.js";
import { MEAN_SHRINKAGE, type TermRows } from "../../../plugin/explain/term-vectors.js";
import { groupRows, rowsOf } from "../../../plugin/numeric/groups.js";
import type { Scale } from "../../../plugin/stores/contract/manifest.js";
import type { Reviews } from "../../corpus/corpus.js";
import { textAt } from "../../corpus/text-column.js";
import { mean } from "../../numeric/statistics.js";
import { defineTask } from "../../workers/task.js";
import { fitPolarity } from "./polarity.js";
import { evenlySpaced } from "./terms.js";

/** So many reviews are hidden in turn, each to be predicted by the passages of a few others of its item. */
const CASES = 600;
const REVIEWS_PER_CASE = 5;
/** In a case, a mean is over at most so many reviews. */
const MOST_IN_MEAN = 200;
/** Where there are few cases, the weights stay near these. */
const DEFAULT_WEIGHTS = [1, 0.75];
const PENALTY = 0.1;
/** Neither side is ever left out. */
const LEAST_WEIGHT = 0.25;
const OPINION_SAMPLE = 6_000;

/** The reviews, with the vector of each. */
export interface ReviewData {
  reviews: Reviews;
  content: TermRows;
  users: number;
  items: number;
  scale?: Scale;
}

export function reviewTextAt({ title, text, rating, unquoted }: Reviews, row: number): QuotableText {
  return { title: textAt(title, row), text: textAt(text, row), rating: rating[row], unquoted: unquoted?.[row] === 1 };
}

/** Regresses a passage's cosine to a hidden review on its cosines to the other reviews of that item and of that user. */
function fitWeights(
  reader: PassageReader<PassageModel>,
  { reviews, content, users, items }: ReviewData,
): ExplainModel["weights"] {
  const { space } = reader;
  const [byUser, byItem] = [groupRows(reviews.user, users), groupRows(reviews.item, items)];
  const normal = Matrix.eye(2).mul(PENALTY);
  const right = Matrix.columnVector(DEFAULT_WEIGHTS).mul(PENALTY);
  for (const hidden of evenlySpaced(reviews.count, CASES)) {
    if (reviews.user[hidden] < 0) continue;
    const [ofUser, ofItem] = [rowsOf(byUser, reviews.user[hidden]), rowsOf(byItem, reviews.item[hidden])].map((rows) =>
      rows.subarray(-MOST_IN_MEAN).filter((row) => row !== hidden),
    );
    const [user, target] = [space.userVector(content, ofUser), space.mean(content, [hidden], 0)];
    const columns: number[][] = [[], [], []];
    for (const source of ofItem.subarray(-REVIEWS_PER_CASE)) {
      const passages = space.rowsOf(reader.passagesOf(reviewTextAt(reviews, source)).map(({ terms }) => terms));
      const others = ofItem.filter((row) => row !== source);
      for (const [at, vector] of [space.mean(content, others, MEAN_SHRINKAGE), user, target].entries()) {
        columns[at].push(...space.dots(passages, vector));
      }
    }
    if (columns[0].length < 2) continue;
    // Only the differences between one case's passages matter for the choice.
    const centred = new Matrix(columns).subColumnVector(columns.map(mean));
    const products = centred.mmul(centred.transpose());
    normal.add(products.subMatrix(0, 1, 0, 1));
    right.add(products.subMatrix(0, 1, 2, 2));
  }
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

function fitModel(job: ReviewData & { vocabulary: Omit<PassageModel, "polarity">; seed: number }): {
  model: ExplainModel;
  opinions: OpinionCounts;
} {
  const { vocabulary, reviews } = job;
  const reader = new PassageReader(
    { ...vocabulary, polarity: new Float32Array(2 * vocabulary.terms.length) },
    job.scale,
  );
  fitPolarity(reader, reviews, job.seed);
  return { model: { ...reader.model, weights: fitWeights(reader, job) }, opinions: countOpinions(reader, reviews) };
}

export const fitModelTask = defineTask(import.meta.url, fitModel);
