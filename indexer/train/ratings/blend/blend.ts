// The blend corrects TransRev with a polynomial of degree two in features of the user and the item. It is fitted by
// ridge regression on out-of-fold predictions, so that no feature has seen the rating that it predicts.
import { groupRows, rowsOf } from "../../../../plugin/numeric/groups.js";
import {
  FEATURES,
  LINK_RESIDUAL,
  LINK_WEIGHT,
  OF_ITEM,
  OF_USER,
  REVIEW_FEATURES,
} from "../../../../plugin/ratings/kernel-constants.js";
import type { Blend } from "../../../../plugin/ratings/model.js";
import type { Metric } from "../../../../plugin/stores/contract/manifest.js";
import { mean, metricOf } from "../../../numeric/statistics.js";
import { defineTask } from "../../../workers/task.js";
import { BASELINE } from "../baseline/biases.js";
import { type Ratings, squaredError } from "../baseline/ratings.js";
import { gramOf, solveRidge, sumOfSquares } from "./ridge.js";
import type { Cases } from "./users-and-items.js";

/** The penalty is chosen by cross-validation over this many groups of users. */
const GROUPS = 4;
/** Ridge penalties to try, in numbers of cases: for single features, and for products of two. */
const PENALTIES = [
  [30, 200],
  [1500, 1e4],
  [1500, 5e4],
];
/** Biases, residuals and how much data they rest on. Any other feature multiplies a product's penalty. */
const MAIN = [OF_USER, OF_USER + REVIEW_FEATURES, OF_ITEM, OF_ITEM + REVIEW_FEATURES, LINK_RESIDUAL, LINK_WEIGHT];
const penaltyFactor = (feature: number): number => (MAIN.includes(feature) ? 1 : 4);
/** Each term is the product of two features, and feature 0 is the constant 1. */
const TERMS = Array.from({ length: FEATURES }, (_, i) => Array.from({ length: i + 1 }, (_, j) => [i, j])).flat();

export interface FittedBlend {
  blend?: Blend;
  /** The default model, then TransRev alone. */
  quality: Metric[];
  penalties: number[];
  /** Whether the factors are part of the model. */
  usesFactors: boolean;
}

function joined(folds: readonly Cases[]): Cases {
  const bytes = (name: keyof Cases): ArrayBuffer =>
    new Uint8Array(Buffer.concat(folds.map((fold) => new Uint8Array(fold[name].buffer)))).buffer;
  return {
    rows: new Int32Array(bytes("rows")),
    features: new Float32Array(bytes("features")),
    transrev: new Float32Array(bytes("transrev")),
    uncorrected: new Float32Array(bytes("uncorrected")),
    biases: new Float32Array(bytes("biases")),
  };
}

function rangesOf({ rows, features }: Cases): Omit<Blend, "weights"> {
  const [low, high] = [features.slice(0, FEATURES), features.slice(0, FEATURES)];
  const sums = new Float64Array(FEATURES);
  for (let at = 0; at < features.length; at++) {
    const feature = at % FEATURES;
    low[feature] = Math.min(low[feature], features[at]);
    high[feature] = Math.max(high[feature], features[at]);
    sums[feature] += features[at];
  }
  return { low, high, centre: Float32Array.from(sums, (sum, feature) => (feature === 0 ? 0 : sum / rows.length)) };
}

/** Fits what the uncorrected predictions leave, and keeps the fit only if it helps users that it has not seen. */
function correct(ratings: Ratings, cases: Cases): Omit<FittedBlend, "usesFactors"> {
  const { rows, features } = cases;
  const ranges = rangesOf(cases);
  // A user's ratings feed each other's features, so they must not stand on both sides of a split.
  const groups = groupRows(
    rows.map((row) => (ratings.user[row] < 0 ? row : ratings.user[row]) % GROUPS),
    GROUPS,
  );
  const z = new Float32Array(FEATURES);
  const write = (index: number, values: Float32Array, first: number, step: number): void => {
    let at = first;
    for (let i = 0; i < FEATURES; i++) {
      z[i] = features[index * FEATURES + i] - ranges.centre[i];
      for (let j = 0; j <= i; j++, at += step) values[at] = z[i] * z[j];
    }
    values[at] = ratings.rating[rows[index]] - cases.uncorrected[index];
  };
  const grams = Array.from({ length: GROUPS }, (_, group) => gramOf(rowsOf(groups, group), TERMS.length + 1, write));
  const whole = grams.reduce((sum, gram) => sum.map((value, at) => value + gram[at]));
  const others = grams.map((gram) => whole.map((value, at) => value - gram[at]));

  // Scaled by each term's mean square, so that the units of a feature do not matter.
  const solve = (gram: Float64Array, [single, product]: number[]): number[] =>
    solveRidge(
      gram,
      TERMS.map(
        ([i, j], term) =>
          (j === 0 ? single : product * penaltyFactor(i) * penaltyFactor(j)) *
          (1e-9 + whole[term * (TERMS.length + 2)] / rows.length),
      ),
    );
  const blendOf = (solved: number[]): Blend => {
    const weights = new Float32Array(FEATURES ** 2);
    for (const [term, [i, j]] of TERMS.entries()) weights[i * FEATURES + j] = solved[term];
    return { ...ranges, weights };
  };
  const [best] = PENALTIES.map((penalties) => {
    const fits = others.map((gram) => solve(gram, penalties));
    return { penalties, fits, error: mean(fits.map((weights, group) => sumOfSquares(grams[group], weights))) };
  }).sort((a, b) => a.error - b.error);

  const terms = new Float32Array(TERMS.length + 1);
  const blended = cases.uncorrected.slice();
  for (const [group, weights] of best.fits.entries()) {
    for (const index of rowsOf(groups, group)) {
      write(index, terms, 0, 1);
      blended[index] += weights.reduce((sum, weight, term) => sum + weight * terms[term], 0);
    }
  }
  const [withBlend, uncorrected, alone, baseline] = [blended, cases.uncorrected, cases.transrev, cases.biases].map(
    (predicted) => new Float64Array(rows).map((row, index) => squaredError(ratings, row, predicted[index])),
  );
  const helps = mean(withBlend) < mean(uncorrected);
  const names = { task: "ratings", metric: "MSE", baseline: BASELINE } as const;
  return {
    blend: helps ? blendOf(solve(whole, best.penalties)) : undefined,
    quality: [
      metricOf(names, helps ? withBlend : uncorrected, baseline),
      metricOf({ ...names, model: "TransRev alone" }, alone, baseline),
    ],
    penalties: best.penalties,
  };
}

/** Factors that beat the biases can still lose to the links between items, so the blend is tried without them too. */
export function fitBlend({ ratings, folds }: { ratings: Ratings; folds: Cases[] }): FittedBlend {
  const cases = joined(folds);
  const plain = { ...correct(ratings, { ...cases, uncorrected: cases.transrev }), usesFactors: false };
  if (cases.uncorrected.every((value, index) => value === cases.transrev[index])) return plain;
  const withFactors = { ...correct(ratings, cases), usesFactors: true };
  return withFactors.quality[0].value < plain.quality[0].value ? withFactors : plain;
}

export const fitBlendTask = defineTask(import.meta.url, fitBlend);
