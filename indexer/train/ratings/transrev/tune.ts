import { seededRandom } from "../../../numeric/random.js";
import { mean, standardError } from "../../../numeric/statistics.js";
import { defineTask } from "../../../workers/task.js";
import type { Training } from "../../shared/training.js";
import type { BiasShrinkage } from "../baseline/biases.js";
import { squaredErrors } from "../baseline/ratings.js";
import { foldOf, sampleRows } from "../baseline/splits.js";
import { type Examples, pickExamples } from "./examples.js";
import { type Fitted, fewestEpochs, fit, type Job, readingErrors, type Settings } from "./fit.js";
import { solveUsersAndItems } from "./least-squares.js";
import type { TransRevOptions } from "./options.js";

const TUNING_REVIEWS = 40_000;
const OTHER_LAMBDAS = [0.25, 2];
const MU_FACTORS = [0.25, 4];

export interface TuningTrial extends Pick<Fitted, "settings" | "curve"> {
  predictionErrors: Float64Array;
  readingErrors: Float64Array;
}

/** Users and items start from the shrinkage that suits plain biases. A fixed `mu` holds for everything. */
export function startingSettings(
  options: TransRevOptions,
  biases: BiasShrinkage,
  reviews = Number.POSITIVE_INFINITY,
): Settings {
  // A full penalty on both w and the words would hold their product at zero in a small set.
  const wordMu = Math.min(1, reviews / 10_000);
  const { dimensions = 16, lambda = 1, mu, learningRate = 0.2, epochs } = options;
  return {
    dimensions,
    lambda,
    mu: mu ?? wordMu,
    userMu: mu ?? biases.user,
    itemMu: mu ?? biases.item,
    learningRate,
    epochs,
  };
}

export function tuningSample({ examples, seed }: Pick<Job, "examples" | "seed">): Omit<Job, "settings"> {
  const rows = sampleRows(examples, TUNING_REVIEWS, seededRandom(seed));
  return { examples: pickExamples(examples, rows), ...foldOf(Int32Array.from(rows.keys()), 0), seed };
}

export const tuningSampleTask = defineTask(import.meta.url, tuningSample);

export function runTrial(job: Job): TuningTrial {
  const { examples, training, held } = job;
  const { regressor, settings, curve } = fit(job);
  return {
    settings,
    curve,
    predictionErrors: squaredErrors(examples, held, solveUsersAndItems(examples, training, regressor, settings)),
    readingErrors: readingErrors(examples, held, regressor),
  };
}

export const runTrialTask = defineTask(import.meta.url, runTrial);

/** The best of the others if it beats the first by a standard error, so that noise does not pick the settings. */
function choose(first: TuningTrial, others: TuningTrial[], errors: "predictionErrors" | "readingErrors"): TuningTrial {
  const [best] = others.toSorted((a, b) => mean(a[errors]) - mean(b[errors]));
  const gains = best?.[errors].map((error, index) => first[errors][index] - error);
  return gains && mean(gains) > standardError(gains) ? best : first;
}

/** Chooses λ by the error of predictions, then the words' μ by the error of reading held-out texts. */
export async function tune(
  examples: Examples,
  start: Settings,
  options: TransRevOptions,
  { seed, workers }: Training,
): Promise<TuningTrial> {
  const sample = await workers.run(tuningSampleTask, { examples, seed });
  const run = (changes: Partial<Settings>): Promise<TuningTrial> =>
    workers.run(runTrialTask, { ...sample, settings: { ...start, ...changes } });
  const lambdas = [start.lambda, ...(options.lambda === undefined ? OTHER_LAMBDAS : [])];
  const [first, ...others] = await Promise.all(lambdas.map((lambda) => run({ lambda })));
  const chosen = choose(first, others, "predictionErrors");
  const mus = options.mu === undefined ? MU_FACTORS.map((factor) => factor * start.mu) : [];
  const { lambda } = chosen.settings;
  const best = choose(chosen, await Promise.all(mus.map((mu) => run({ lambda, mu }))), "readingErrors");
  // A pass over more reviews than the sample has takes more steps, so fewer passes are needed.
  const reviews = examples.user.length;
  const fewer = Math.ceil(best.settings.epochs * Math.sqrt(sample.examples.user.length / reviews));
  return { ...best, settings: { ...best.settings, epochs: options.epochs ?? Math.max(fewer, fewestEpochs(reviews)) } };
}
