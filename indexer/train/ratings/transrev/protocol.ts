import type { Corpus } from "../../../corpus/corpus.js";
import { permutation, seededRandom } from "../../../numeric/random.js";
import { mean } from "../../../numeric/statistics.js";
import { defineTask } from "../../../workers/task.js";
import type { Training } from "../../shared/training.js";
import { biasFitter, tuneBiases } from "../baseline/biases.js";
import { ratedPart } from "../baseline/rated.js";
import { ratingsOf, squaredErrors } from "../baseline/ratings.js";
import { FEWEST_TO_VALIDATE } from "../baseline/splits.js";
import { examplesOf } from "./examples.js";
import { fit, type Job } from "./fit.js";
import { solveUsersAndItems } from "./least-squares.js";
import { startingSettings } from "./tune.js";
import { buildVocabularyTask } from "./vocabulary.js";

const DIMENSIONS = [4, 8, 16, 32, 64];
const MUS = [2, 4, 8, 16];
const LAMBDAS = [0.1, 0.25, 0.5];
const LEAST_SHARE = 1e-3;

/** Squared errors are on the shop's scale, for the same test cases in the same order. */
export interface ProtocolResult {
  /** Tuned biases. */
  baseline: Float64Array;
  models: { dimensions: number; lambda: number; mu: number; errors: Float64Array }[];
}

export function scoreOnTest(job: Job & { test: Int32Array }): { validation: number; errors: Float64Array } {
  const { examples, training, held, test } = job;
  const { regressor, settings } = fit(job);
  const predict = solveUsersAndItems(examples, training, regressor, settings);
  return { validation: mean(squaredErrors(examples, held, predict)), errors: squaredErrors(examples, test, predict) };
}

export const scoreOnTestTask = defineTask(import.meta.url, scoreOnTest);

/**
 * The paper's experiment: a random 80/10/10 split, single words, one μ for all parameters, and μ and λ validated
 * for each k. Undefined where too few held-out reviews have a user and an item that training knows.
 */
export async function paperProtocol(
  corpus: Corpus,
  { seed, workers, progress }: Training,
): Promise<ProtocolResult | undefined> {
  const rated = ratedPart(corpus);
  const { user, item, title, text, count } = rated.reviews;
  if (count < FEWEST_TO_VALIDATE) return undefined;
  const rows = permutation(count, seededRandom(seed));
  const training = rows.slice(0, 0.8 * count);
  const [users, items] = [user, item].map((column) => new Set(training.map((row) => column[row])));
  const known = (row: number): boolean => user[row] >= 0 && users.has(user[row]) && items.has(item[row]);
  const held = rows.subarray(0.8 * count, 0.9 * count).filter(known);
  const test = rows.subarray(0.9 * count).filter(known);
  if (held.length === 0 || test.length === 0) return undefined;

  const ratings = ratingsOf(rated, training);
  const texts = { user, title, text, bigrams: false, leastShare: LEAST_SHARE };
  const examples = examplesOf(ratings, await workers.run(buildVocabularyTask, texts));
  const biases = tuneBiases(ratings, training);
  const models: ProtocolResult["models"] = [];
  for (const dimensions of DIMENSIONS) {
    progress(`Running the paper's protocol with k = ${dimensions}`);
    const run = async (
      lambda: number,
      mu: number,
    ): Promise<ProtocolResult["models"][number] & { validation: number }> => {
      const settings = startingSettings({ dimensions, lambda, mu }, biases, count);
      const job = { examples, training, held, test, settings, seed };
      return { dimensions, lambda, mu, ...(await workers.run(scoreOnTestTask, job)) };
    };
    const byError = (a: { validation: number }, b: { validation: number }): number => a.validation - b.validation;
    const [first] = (await Promise.all(MUS.map((mu) => run(1, mu)))).sort(byError);
    const [{ lambda, mu, errors }] = [first, ...(await Promise.all(LAMBDAS.map((other) => run(other, first.mu))))].sort(
      byError,
    );
    models.push({ dimensions, lambda, mu, errors });
  }
  return { baseline: squaredErrors(ratings, test, biasFitter(ratings, training)(biases)), models };
}
