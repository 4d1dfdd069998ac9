import { onScale } from "../../../../plugin/ratings/scaler.js";
import type { Corpus } from "../../../corpus/corpus.js";
import { seededRandom } from "../../../numeric/random.js";
import { mean } from "../../../numeric/statistics.js";
import { defineTask } from "../../../workers/task.js";
import { effectsFitter } from "./effects.js";
import { ratedPart } from "./rated.js";
import { type Predict, type Ratings, ratingsOf, squaredErrors } from "./ratings.js";
import { FEWEST_TO_VALIDATE, foldOf, foldsFor, sampleRows } from "./splits.js";

export const BASELINE = "tuned biases";
const SHRINKAGES = [0.25, 0.5, 1, 1.4, 2, 2.8, 4, 5.6, 8, 11, 16, 23, 45, 200];
const SAMPLE = 200_000;
const CASES = 30_000;

/** A user's and an item's bias are shrunk to zero as if by this many more reviews. */
export interface BiasShrinkage {
  user: number;
  item: number;
}

/** mean + b_u + b_i */
export function biasFitter(ratings: Ratings, rows: Int32Array): (shrinkage: BiasShrinkage) => Predict {
  const fit = effectsFitter(ratings, rows, ratings.rating);
  return (shrinkage) => {
    const effects = fit({ user: [shrinkage.user], item: [shrinkage.item] });
    return (user, item) => (user < 0 ? 0 : effects.user[2 * user]) + (item < 0 ? 0 : effects.item[2 * item]);
  };
}

/** Walks the grid one side at a time, for as long as the error on held-out folds of the shuffled rows falls. */
export function tuneBiases(ratings: Ratings, rows: Int32Array): BiasShrinkage {
  let best = { user: 4, item: 5.6 };
  if (rows.length < FEWEST_TO_VALIDATE) return best;
  const splits = Array.from({ length: foldsFor(rows.length, CASES) }, (_, fold) => {
    const { training, held } = foldOf(rows, fold);
    return { fit: biasFitter(ratings, training), held };
  });
  const errorOf = (shrinkage: BiasShrinkage): number =>
    mean(splits.map(({ fit, held }) => mean(squaredErrors(ratings, held, fit(shrinkage)))));
  let least = errorOf(best);
  for (const side of ["item", "user", "item"] as const) {
    for (const step of [1, -1]) {
      for (let index = SHRINKAGES.indexOf(best[side]) + step; index in SHRINKAGES; index += step) {
        const candidate = { ...best, [side]: SHRINKAGES[index] };
        const error = errorOf(candidate);
        if (error >= least) break;
        [best, least] = [candidate, error];
      }
    }
  }
  return best;
}

export function tuneBiasesOnSample({ ratings, seed }: { ratings: Ratings; seed: number }): BiasShrinkage {
  return tuneBiases(ratings, sampleRows(ratings, SAMPLE, seededRandom(seed)));
}

export const tuneBiasesOnSampleTask = defineTask(import.meta.url, tuneBiasesOnSample);

/** The baseline of rating prediction, on the shop's scale. It takes the corpus's numbers, or −1 for an unknown. */
export function tunedBiases(corpus: Corpus, seed: number): (user: number, item: number) => number {
  const rated = ratedPart(corpus);
  const ratings = ratingsOf(rated);
  const rows = ratings.user.map((_, row) => row);
  const predict = biasFitter(ratings, rows)(tuneBiasesOnSample({ ratings, seed }));
  return (user, item) =>
    onScale(ratings.scaler, predict(rated.userNumbers[user] ?? -1, item < ratings.items ? item : -1));
}
