import { RevectorError } from "../../../../plugin/common/errors.js";
import { Regressor } from "../../../../plugin/ratings/transrev/regressor.js";
import type { Manifest } from "../../../../plugin/stores/contract/manifest.js";
import { seededRandom } from "../../../numeric/random.js";
import { mean } from "../../../numeric/statistics.js";
import { squaredError, squaredErrors } from "../baseline/ratings.js";
import type { Split } from "../baseline/splits.js";
import { Descent, type Objective, type Rates } from "./descent.js";
import { type Examples, tokensAt } from "./examples.js";

const RETRIES = 6;
const CENTRING_REVIEWS = 50_000;
const MOST_FURTHER_EPOCHS = 30;
const WARM_UP_STEPS = 20_000;
const PATIENCE = 2;
/** A smaller relative fall of the validation error is no progress. */
const TOLERANCE = 1e-3;

export interface Settings extends Objective {
  learningRate: number;
  /** Absent: stop early. */
  epochs?: number;
}

export interface Job extends Split {
  examples: Examples;
  settings: Settings;
  seed: number;
}

export interface Fitted {
  descent: Descent;
  regressor: Regressor;
  /** As used: the epochs that were worth running, and a learning rate that did not diverge. */
  settings: Required<Settings>;
  curve: Manifest["trainingCurve"];
}

/** Small sets need many passes before w and the words have grown out of their random start. */
export function fewestEpochs(reviews: number): number {
  return Math.round(Math.min(100, Math.max(6, 100_000 / reviews)));
}

export function ratesAt(epoch: number, reviews: number, learningRate: number): Rates {
  const rate = learningRate / (1 + (2 * epoch) / fewestEpochs(reviews));
  // Users and items are frozen in the first pass and then warm up, or their biases absorb what the words should explain.
  const node = (rate / 4) * Math.min(1, (epoch * reviews) / WARM_UP_STEPS) ** 4;
  // A word gets only its share of a review's gradient, and the shared parameters get every review's.
  return { node, word: rate, shared: rate * Math.min(0.25, Math.max(0.01, 10 / Math.sqrt(reviews))) };
}

function regressorOf(descent: Descent, { longest }: Examples): Regressor {
  const { w, h0, b0, words } = descent.parameters;
  const regressor = new Regressor({ w: descent.vector(w).slice(), h0: descent.vector(h0).slice(), b0: b0[0] });
  regressor.setWords([words], longest);
  return regressor;
}

/** SGD leaves noise in h0 and b_0, which shifts every prediction. This makes h and rating − g(h) zero on average. */
function centred(descent: Descent, examples: Examples, rows: Int32Array): Regressor {
  const { h0 } = descent.parameters;
  const drifted = regressorOf(descent, examples);
  for (const row of rows) {
    const h = drifted.embed(tokensAt(examples, row));
    for (let at = 0; at < h.length; at++) h0[at] -= h[at] / rows.length;
  }
  const regressor = regressorOf(descent, examples);
  let residuals = 0;
  for (const row of rows) {
    regressor.embed(tokensAt(examples, row));
    residuals += examples.rating[row] - regressor.g();
  }
  regressor.regression.b0 += residuals / rows.length;
  return regressor;
}

/** The squared error of the rating that each review's text reads as. */
export function readingErrors(examples: Examples, rows: Int32Array, regressor: Regressor): Float64Array {
  return new Float64Array(rows).map((row) => {
    regressor.embed(tokensAt(examples, row));
    return squaredError(examples, row, regressor.g());
  });
}

/** The squared errors of g(e_i − e_u), with users and items as SGD has them now. */
function predictionErrors(examples: Examples, rows: Int32Array, regressor: Regressor, descent: Descent): Float64Array {
  const { stride, parameters } = descent;
  const { nodes, biases } = parameters;
  const { h } = regressor;
  return squaredErrors(examples, rows, (user, item) => {
    const from = descent.userNode(user);
    const to = descent.itemNode(item);
    for (let at = 0; at < h.length; at++) h[at] = nodes[to * stride + at] - nodes[from * stride + at];
    return regressor.g() + biases[from] + biases[to];
  });
}

/** Undefined if it diverges. */
function descend({ examples, training, held, settings, seed }: Job): Fitted | undefined {
  const descent = new Descent(examples, training, settings, seededRandom(seed));
  const fewest = fewestEpochs(training.length);
  const most = settings.epochs ?? (held.length > 0 ? fewest + MOST_FURTHER_EPOCHS : fewest);
  // Twice the error of predicting the mean, and more than any random start has.
  const diverged = 1 + (2 * training.reduce((sum, row) => sum + examples.rating[row] ** 2, 0)) / training.length;
  const curve: Fitted["curve"] = [];
  let best = { epochs: most, error: Number.POSITIVE_INFINITY };
  for (let epoch = 1; epoch <= most; epoch++) {
    const loss = descent.epoch(ratesAt(epoch - 1, training.length, settings.learningRate));
    if (!(loss < diverged)) return undefined;
    if (held.length === 0) continue;
    const regressor = regressorOf(descent, examples);
    const validation = mean(predictionErrors(examples, held, regressor, descent));
    curve.push({ epoch, training: loss * examples.scaler.unit ** 2, validation });
    if (settings.epochs !== undefined || epoch < fewest) continue;
    // Biases alone bring the prediction error near its least, long before the words have been learned.
    const error = validation + mean(readingErrors(examples, held, regressor));
    if (error < best.error * (1 - TOLERANCE)) best = { epochs: epoch, error };
    else if (epoch >= best.epochs + PATIENCE) break;
  }
  const { words, w, h0, b0 } = descent.parameters;
  if (![words, w, h0, b0].every((values) => values.every(Number.isFinite))) return undefined;
  const regressor = centred(descent, examples, training.subarray(0, CENTRING_REVIEWS));
  return { descent, regressor, settings: { ...settings, epochs: best.epochs }, curve };
}

/** Runs SGD on the training rows, again with a quarter of the learning rate each time that it diverges. */
export function fit(job: Job): Fitted {
  for (let retry = 0; retry <= RETRIES; retry++) {
    const fitted = descend({
      ...job,
      settings: { ...job.settings, learningRate: job.settings.learningRate / 4 ** retry },
    });
    if (fitted) return fitted;
  }
  const { learningRate, lambda, mu } = job.settings;
  throw new RevectorError(
    "invalid",
    `TransRev diverged with a learning rate of ${learningRate}, lambda ${lambda} and mu ${mu}, and again with smaller steps. Lower them, or leave them out so that they are tuned.`,
  );
}
