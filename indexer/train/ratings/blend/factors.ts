import {
  type Factor,
  type Residuals,
  residualsOf,
  solveFactor,
  solveUserFactor,
  subtractFactor,
} from "../../../../plugin/ratings/factors.js";
import { seededRandom } from "../../../numeric/random.js";
import { mean, standardError } from "../../../numeric/statistics.js";
import { defineTask } from "../../../workers/task.js";
import { type BiasShrinkage, biasFitter } from "../baseline/biases.js";
import type { Ratings } from "../baseline/ratings.js";
import { foldOf, foldsFor, sampleRows } from "../baseline/splits.js";

const MOST_FACTORS = 6;
const SHRINKAGES = [1, 4, 12];
const SWEEPS = 10;
const SAMPLE = 500_000;
const CASES = 3_000;
/** A factor must lower the held-out error by this many standard errors, and by this share of the ratings' variance. */
const LEAST_STANDARD_ERRORS = 2;
const LEAST_GAIN = 1e-3;

export interface FittedFactor {
  factor: Factor;
  /** p_u, by user. */
  users: Float32Array;
}

/** Alternating least squares of rank one. Users are solved last, so folding one in later gives the same p. */
function fitFactor(ratings: Ratings, residuals: Residuals, shrinkage: number, seed: number): FittedFactor {
  const random = seededRandom(seed);
  const factor: Factor = { items: new Float32Array(ratings.items).map(() => 2 * random() - 1), shrinkage };
  let users = solveUserFactor(factor, residuals, ratings.users);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const [own, other] = [
      { of: residuals.item, count: ratings.items },
      { of: residuals.user, values: users },
    ];
    factor.items = solveFactor(own, other, residuals.left, shrinkage);
    users = solveUserFactor(factor, residuals, ratings.users);
  }
  return { factor, users };
}

/** One factor for each shrinkage. */
export function fitFactors(ratings: Ratings, start: Residuals, shrinkages: number[], seed: number): FittedFactor[] {
  let residuals = start;
  return shrinkages.map((shrinkage, index) => {
    const fitted = fitFactor(ratings, residuals, shrinkage, seed + index);
    residuals = subtractFactor(residuals, fitted.users, fitted.factor);
    return fitted;
  });
}

/** Adds factors for as long as they help on held-out ratings, and returns the shrinkage of each. */
export function tuneFactors(job: { ratings: Ratings; biases: BiasShrinkage; seed: number }): number[] {
  const { ratings, biases, seed } = job;
  const rows = sampleRows(ratings, SAMPLE, seededRandom(seed));
  let splits = Array.from({ length: foldsFor(rows.length, CASES) }, (_, fold) => {
    const { training, held } = foldOf(rows, fold);
    const predict = biasFitter(ratings, training)(biases);
    return [training, held].map((part) => residualsOf(ratings, part, predict));
  });
  const errorsOf = (all: Residuals[][]): number[] => all.flatMap(([, { left }]) => Array.from(left, (at) => at ** 2));
  const chosen: number[] = [];
  while (chosen.length < MOST_FACTORS) {
    const before = errorsOf(splits);
    const [best] = SHRINKAGES.map((shrinkage) => {
      const rest = splits.map((split) => {
        const { users, factor } = fitFactor(ratings, split[0], shrinkage, seed + chosen.length);
        return split.map((part) => subtractFactor(part, users, factor));
      });
      return { shrinkage, rest, gains: errorsOf(rest).map((error, index) => before[index] - error) };
    }).sort((a, b) => mean(b.gains) - mean(a.gains));
    if (!(mean(best.gains) > Math.max(LEAST_GAIN, LEAST_STANDARD_ERRORS * standardError(best.gains)))) break;
    chosen.push(best.shrinkage);
    splits = best.rest;
  }
  return chosen;
}

export const tuneFactorsTask = defineTask(import.meta.url, tuneFactors);
