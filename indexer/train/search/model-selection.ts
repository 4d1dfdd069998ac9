import { lengthFactor, rarity, saturate } from "../../../plugin/search/matching.js";
import type { Weights } from "../../../plugin/search/model.js";
import { mean, standardError } from "../../numeric/statistics.js";
import type { Inverted } from "./inverted.js";
import type { TextModel } from "./text-model.js";
import { FIXED_WEIGHTS, PLAIN_WEIGHTS } from "./weights.js";

/** A way to score that search can be served with. */
export interface Scoring {
  name: "learned" | "fixed" | "plain";
  weights: Weights;
}

export const FIXED: Scoring = { name: "fixed", weights: FIXED_WEIGHTS };
/** What stands in for the learned weights where they lose. */
export const RESERVES: Scoring[] = [FIXED, { name: "plain", weights: PLAIN_WEIGHTS }];

/** The knowledge as a scoring reads it. The plain one is BM25, but that requests never count towards a length. */
export function knowledgeFor({ name }: Scoring, knowledge: TextModel, { itemCount, parts }: Inverted): TextModel {
  if (name !== "plain") return knowledge;
  const weights = Float32Array.from(knowledge.statistics.holders, (holders) => rarity(holders, itemCount));
  const [{ cells }, requests] = parts;
  const lengths = new Float32Array(itemCount).fill(
    requests.cells.words.reduce((sum, words) => sum + words, 0) / itemCount,
  );
  for (const [cell, item] of cells.item.entries()) lengths[item] += cells.words[cell];
  const usual = mean(lengths);
  return {
    ...knowledge,
    statistics: { ...knowledge.statistics, weights },
    plainImpact: (item, count) =>
      PLAIN_WEIGHTS.match[0] * saturate(count * lengthFactor(lengths[item] / usual, 0.75), 1.2),
  };
}

/** Whether one scoring's gains pass another's on the same requests by two standard errors. */
export function leads(gains: number[], others: number[]): boolean {
  const differences = gains.map((gain, at) => gain - others[at]);
  return mean(differences) > 2 * standardError(differences);
}

/**
 * The place of the scoring to serve, from the gains of each on the same requests. The first, the learned one, stays
 * unless another beats it: by two standard errors, or at all when it is behind BM25.
 */
export function winner(gains: number[][], baseline: number[]): number {
  const means = gains.map(mean);
  const best = means.indexOf(Math.max(...means));
  return means[0] < mean(baseline) || leads(gains[best], gains[0]) ? best : 0;
}
