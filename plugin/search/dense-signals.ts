import { type Hit, OVERALL } from "../domains/spaces.js";
import { addQuantised, byteDots } from "../numeric/quantised.js";
import {
  ATTRIBUTE_DIMENSIONS,
  CATEGORY_DIMENSIONS,
  type DenseFeatures,
  DIMENSIONS,
  QUANTISATION_STEPS,
} from "./model.js";
import type { Mention } from "./names.js";
import { expectedAnswer, projectQuery, type Query } from "./query.js";

/** Only the first two depend on an item's requests. Each is a maximum over them, so a further one cannot lower it. */
export const DENSE_SIGNALS = [
  "query, best of the item's vectors",
  "expected answer, best of the item's vectors",
  "query, item without requests",
  "expected answer, item without requests",
  "named items, item without requests",
  "expected categories",
  "expected numbers",
  "categories of named items",
  "numbers of named items",
  "is named",
];

const BLANK: DenseFeatures = { vectors: new Int8Array(DIMENSIONS), attributes: new Int8Array(ATTRIBUTE_DIMENSIONS) };

const NOTHING = new Float32Array(DIMENSIONS + ATTRIBUTE_DIMENSIONS);

/** The mean of the named items, laid out like an expected answer. */
function namedItems(mentions: readonly Mention[], features: readonly (DenseFeatures | undefined)[]): Float32Array {
  if (mentions.length === 0) return NOTHING;
  const sum = NOTHING.slice();
  const total = mentions.reduce((all, { strength }) => all + strength, 0);
  mentions.forEach(({ strength }, index) => {
    const { vectors, attributes } = features[index] ?? BLANK;
    const scale = 1 / QUANTISATION_STEPS / Math.max(1, total);
    addQuantised(sum, strength, { scale, bytes: vectors.subarray(0, DIMENSIONS) });
    addQuantised(sum.subarray(DIMENSIONS), strength, { scale, bytes: attributes });
  });
  return sum;
}

const WIDTH = DENSE_SIGNALS.length;
/** The signals that are 0 unless requests have taught one of the query's words. */
const FROM_REQUESTS = DENSE_SIGNALS.map((name) => name.startsWith("expected"));

/** Whether these weights could give the query any dense score. If not, no vector needs to be read. */
export function needsVectors({ clauses }: Query, weights: readonly number[]): boolean {
  const isTaught = clauses.some(({ term }) => term.answers);
  return weights.some((weight, signal) => weight !== 0 && (isTaught || !FROM_REQUESTS[signal]));
}

const OF_MENTIONS = DENSE_SIGNALS.map((name) => name.includes("named"));

/** Whether it matters under these weights which items a query names. */
export function weighsMentions(weights: readonly number[]): boolean {
  return weights.some((weight, signal) => weight !== 0 && OF_MENTIONS[signal]);
}

/** Where each group of signals starts. */
const [NEAREST, WITHOUT_REQUESTS, BY_ATTRIBUTES, NAMED] = [0, 2, 5, 9];

function fillByVectors(out: Float32Array, directions: Float32Array[], features: DenseFeatures[]): void {
  const dots = byteDots(
    directions.map((vector) => vector.subarray(0, DIMENSIONS)),
    features.map(({ vectors }) => vectors),
  );
  for (let direction = 0, vector = 0; direction < directions.length; direction++) {
    for (let index = 0; index < features.length; index++) {
      const end = vector + features[index].vectors.length / DIMENSIONS;
      let nearest = dots[vector];
      out[index * WIDTH + WITHOUT_REQUESTS + direction] = nearest / QUANTISATION_STEPS;
      for (vector++; vector < end; vector++) if (dots[vector] > nearest) nearest = dots[vector];
      if (direction < WITHOUT_REQUESTS) out[index * WIDTH + NEAREST + direction] = nearest / QUANTISATION_STEPS;
    }
  }
}

const attributeQueries = [0, 1, 2, 3].map(() => new Float32Array(ATTRIBUTE_DIMENSIONS));

function fillByAttributes(out: Float32Array, directions: Float32Array[], features: DenseFeatures[]): void {
  // Each direction is asked twice: for its categories alone, and for its numbers.
  directions.forEach((vector, index) => {
    attributeQueries[2 * index].set(vector.subarray(DIMENSIONS, DIMENSIONS + CATEGORY_DIMENSIONS));
    attributeQueries[2 * index + 1].set(vector.subarray(DIMENSIONS + CATEGORY_DIMENSIONS), CATEGORY_DIMENSIONS);
  });
  const dots = byteDots(
    attributeQueries,
    features.map(({ attributes }) => attributes),
  );
  for (let query = 0, at = 0; query < attributeQueries.length; query++) {
    for (let index = 0; index < features.length; index++)
      out[index * WIDTH + BY_ATTRIBUTES + query] = dots[at++] / QUANTISATION_STEPS;
  }
}

let signals = new Float32Array();

/**
 * The dense signals of each item, item after item. `features` holds those of the items, then of the mentions. The
 * result is overwritten by the next call.
 */
export function denseSignals(
  query: Query,
  mentions: readonly Mention[],
  items: readonly number[],
  features: readonly (DenseFeatures | undefined)[],
): Float32Array {
  const own = features.slice(0, items.length).map((feature) => feature ?? BLANK);
  const expected = expectedAnswer(query);
  const named = namedItems(mentions, features.slice(items.length));
  if (signals.length < items.length * WIDTH) signals = new Float32Array(items.length * WIDTH);
  signals.fill(0);
  fillByVectors(signals, [projectQuery(query, OVERALL) ?? NOTHING, expected, named], own);
  fillByAttributes(signals, [expected, named], own);
  for (const { item, strength } of mentions) {
    for (let index = items.indexOf(item); index >= 0; index = items.indexOf(item, index + 1))
      signals[index * WIDTH + NAMED] = strength;
  }
  return signals;
}

/** Adds the weighted dense signals to each hit's score. An item that no model knows gets the mean of the others. */
export function addDense(
  hits: Hit[],
  values: Float32Array,
  weights: readonly number[],
  features: readonly (DenseFeatures | undefined)[],
): void {
  let total = 0;
  let known = 0;
  for (let index = 0; index < hits.length; index++) {
    if (!features[index]) continue;
    let sum = 0;
    for (let signal = 0; signal < WIDTH; signal++) sum += weights[signal] * values[index * WIDTH + signal];
    hits[index].score += sum;
    total += sum;
    known++;
  }
  for (let index = 0; index < hits.length; index++) if (!features[index]) hits[index].score += total / (known || 1);
}
