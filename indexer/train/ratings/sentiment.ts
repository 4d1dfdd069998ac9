import { scaleFor } from "../../../plugin/ratings/sentiment.js";
import { loadKernel } from "../../../plugin/wasm/load.js";
import { permutation, seededRandom } from "../../numeric/random.js";
import { sharedArray } from "../../numeric/shared-arrays.js";
import { defineTask } from "../../workers/task.js";
import { FOLDS, type Folds } from "./baseline/splits.js";
import type { Vocabulary } from "./transrev/vocabulary.js";

/** The kernel's models. Model f learns without fold f, and those from `FOLDS` on learn from every review. */
const MODELS = 12;
const TEXT_FIELDS = 5;
const RATE = 0.2;
/** Small sets get more passes, up to about this many steps. */
const STEPS = 60_000;
const FEWEST_EPOCHS = 3;
const MOST_EPOCHS = 60;

interface SentimentKernel {
  epoch(texts: number, count: number, tokens: number, weights: number, rate: number): void;
}

export interface SentimentJob {
  /** In standard units. */
  rating: Float32Array;
  /** The same number of texts for each review. */
  texts: Pick<Vocabulary, "starts" | "tokens">;
  terms: number;
  folds: Folds;
  seed: number;
}

/** Readings are by review, in standard units, and NaN where no term is known. */
export interface Sentiment {
  weights: Float32Array;
  readings: Float32Array;
  /** By review: how many known terms its reading rests on. */
  support: Uint16Array;
  /** By fold: the readings of a model that never saw the fold's reviews. */
  withoutFold: Float32Array[];
}

/** Linear regression of the rating on each text's terms. With no biases in it, the words must explain everything. */
export function fitSentiment({ rating, texts: { starts, tokens }, terms, folds, seed }: SentimentJob): Sentiment {
  const reviews = rating.length;
  const parts = (starts.length - 1) / reviews;
  // In floats. The masks come first.
  const weights = FOLDS * MODELS;
  const sums = weights + terms * MODELS;
  const texts = sums + reviews * MODELS;
  const end = texts + parts * reviews * TEXT_FIELDS;
  const kernel = loadKernel<SentimentKernel>("sentiment", 4 * end + 2 * tokens.length);
  const { buffer } = kernel.memory;
  const [floats, integers] = [new Float32Array(buffer, 0, end), new Int32Array(buffer, 0, end)];
  const distinct = new Uint16Array(buffer, 4 * end, tokens.length);
  floats.fill(1, 0, weights);
  for (let fold = 0; fold < FOLDS; fold++) floats[fold * MODELS + fold] = 0;

  const known = new Uint8Array(reviews);
  const support = sharedArray(Uint16Array, reviews);
  const lastText = new Int32Array(terms).fill(-1);
  let count = 0;
  let next = 0;
  for (const text of permutation(parts * reviews, seededRandom(seed))) {
    const first = next;
    for (let at = starts[text]; at < starts[text + 1]; at++) {
      if (lastText[tokens[at]] !== text) distinct[next++] = tokens[at];
      lastText[tokens[at]] = text;
    }
    if (next === first) continue;
    const row = Math.floor(text / parts);
    const fields = texts + TEXT_FIELDS * count++;
    known[row]++;
    support[row] += next - first;
    floats[fields] = rating[row];
    floats[fields + 1] = scaleFor(next - first);
    integers[fields + 2] = next - first;
    integers[fields + 3] = 4 * MODELS * folds.of[row];
    integers[fields + 4] = 4 * (sums + MODELS * row);
  }

  const epochs = Math.min(MOST_EPOCHS, Math.max(FEWEST_EPOCHS, Math.round(STEPS / count)));
  // The rate falls to zero, where the pass only reads.
  for (let left = epochs; left >= 0; left--) {
    kernel.epoch(4 * texts, count, 4 * end, 4 * weights, (RATE * left) / epochs);
  }
  const readingsOf = (model: number): Float32Array => {
    const readings = sharedArray(Float32Array, reviews);
    for (let row = 0; row < reviews; row++) readings[row] = floats[sums + MODELS * row + model] / known[row];
    return readings;
  };
  return {
    weights: new Float32Array(terms).map((_, term) => floats[weights + MODELS * term + FOLDS]),
    readings: readingsOf(FOLDS),
    support,
    withoutFold: Array.from({ length: folds.used }, (_, fold) => readingsOf(fold)),
  };
}

export const fitSentimentTask = defineTask(import.meta.url, fitSentiment);
