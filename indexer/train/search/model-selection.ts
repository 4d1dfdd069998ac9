import { idf, lengthFactor, saturate } from "../../../plugin/search/match-signals.js";
import type { Weights } from "../../../plugin/search/model.js";
import { mean, standardError } from "../../numeric/statistics.js";
import type { InvertedIndex } from "./inverted.js";
import type { TextModel } from "./text-model.js";
import { FIXED_WEIGHTS, PLAIN_WEIGHTS } from "./weights.js";

/** A set of weights that search can be served with. */
export interface Scoring {
  name: "learned" | "fixed" | "plain";
  weights: Weights;
}

export const FIXED: Scoring = { name: "fixed", weights: FIXED_WEIGHTS };
/** What stands in for the learned weights where they lose. */
export const FALLBACKS: Scoring[] = [FIXED, { name: "plain", weights: PLAIN_WEIGHTS }];

/** The text model as a scoring reads it. The plain one is BM25, but that requests never count towards a length. */
export function textModelFor({ name }: Scoring, textModel: TextModel, { itemCount, parts }: InvertedIndex): TextModel {
  if (name !== "plain") return textModel;
  const weights = Float32Array.from(textModel.statistics.itemCounts, (having) => idf(having, itemCount));
  const [{ fieldTexts }, requests] = parts;
  const lengths = new Float32Array(itemCount).fill(
    requests.fieldTexts.words.reduce((sum, words) => sum + words, 0) / itemCount,
  );
  for (const [fieldText, item] of fieldTexts.item.entries()) lengths[item] += fieldTexts.words[fieldText];
  const usual = mean(lengths);
  return {
    ...textModel,
    statistics: { ...textModel.statistics, weights },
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
 * The index of the scoring to serve, from the gains of each on the same requests. The first, the learned one, stays
 * unless another beats it: by two standard errors, or at all when it is behind BM25.
 */
export function winner(gains: number[][], baseline: number[]): number {
  const means = gains.map(mean);
  const best = means.indexOf(Math.max(...means));
  return means[0] < mean(baseline) || leads(gains[best], gains[0]) ? best : 0;
}
