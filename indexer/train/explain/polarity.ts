// Fits the polarity model by logistic regression on the ratings. Low ratings are rare in most shops, so they are
// weighted up: otherwise every text would read as praise.

import { type Feature, polarityOf, sigmoid } from "../../../plugin/explain/polarity.js";
import type { PassageReader } from "../../../plugin/explain/reader.js";
import type { PassageModel } from "../../../plugin/explain/tables.js";
import { scaleFor } from "../../../plugin/ratings/sentiment.js";
import type { Reviews } from "../../corpus/corpus.js";
import { textAt } from "../../corpus/text-column.js";
import { permutation, seededRandom } from "../../numeric/random.js";
import { evenlySpaced } from "./terms.js";

/** Of the pleased reviews, and of the others. */
const MOST_REVIEWS = 4_000;
/** The commoner kind is weighted down, so past this many, no more are read of it than of the rarer. */
const ENOUGH_REVIEWS = 1_500;
/** Of a body, in characters. */
const LONGEST = 600;
/** The rarer kind of review is weighted up at most so many times, so that a handful cannot decide what words mean. */
const MOST_WEIGHT = 20;
const EPOCHS = 8;
const RATE = 0.5;
/** The ridge penalty, against the sum of the weighted losses. */
const PENALTY = 1;

interface Example {
  features: Feature[];
  /** From 0 to 1. */
  target: number;
  weight: number;
}

/** One step of gradient descent. A weight's penalty is spread over its `uses`. */
function descend({ features, target, weight }: Example, weights: Float32Array, uses: Float32Array, rate: number): void {
  const gradient = weight * (sigmoid(polarityOf(features, weights)) - target) * scaleFor(features.length);
  for (const { slot } of features) {
    if (slot >= 0) weights[slot] -= rate * (gradient + (PENALTY * weights[slot]) / uses[slot]);
  }
}

/** Overwrites the reader's polarity weights, which start at zero. */
export function fitPolarity(reader: PassageReader<PassageModel>, reviews: Reviews, seed: number): void {
  const satisfactionAt = (row: number): number => reader.heightOf(reviews.rating[row]);
  const [pleased, others]: number[][] = [[], []];
  for (let row = 0; row < reviews.count; row++) {
    if (Number.isFinite(satisfactionAt(row))) (satisfactionAt(row) > 0.5 ? pleased : others).push(row);
  }
  const most = Math.min(MOST_REVIEWS, Math.max(ENOUGH_REVIEWS, Math.min(pleased.length, others.length)));
  const kinds = [pleased, others].map((rows) => evenlySpaced(rows.length, most).map((index) => rows[index]));
  const fewest = Math.min(...kinds.map(({ length }) => length));
  // Without both kinds, the ratings say nothing of what tells them apart.
  if (fewest === 0) return;
  const examples: Example[] = kinds.flatMap((rows) =>
    rows.flatMap((row) =>
      [reviews.title, reviews.text].map((column) => ({
        features: reader.featuresIn(textAt(column, row).slice(0, LONGEST)),
        target: satisfactionAt(row),
        weight: Math.max(fewest / rows.length, 1 / MOST_WEIGHT),
      })),
    ),
  );
  const weights = reader.model.polarity;
  const uses = new Float32Array(weights.length);
  for (const { features } of examples) for (const { slot } of features) if (slot >= 0) uses[slot]++;
  const order = permutation(examples.length, seededRandom(seed));
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * (1 - epoch / EPOCHS);
    for (const index of order) descend(examples[index], weights, uses, rate);
  }
}
