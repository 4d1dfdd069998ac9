import { OVERALL } from "../domains/spaces.js";
import { addQuantised, byteDots } from "../numeric/quantised.js";
import { ATTRIBUTE_DIMENSIONS, CATEGORY_DIMENSIONS, type DenseFeatures, DIMENSIONS, STEPS } from "./model.js";
import { expectedAnswer, projectQuery, type Query } from "./query.js";
import type { Mention } from "./titles.js";

/** Only the first two depend on an item's requests. Each is a maximum over them, so a further one cannot lower it. */
export const MEANING_SIGNALS = [
  "query, nearest facet",
  "expected answer, nearest facet",
  "query, item without requests",
  "expected answer, item without requests",
  "named items, item without requests",
  "expected categories",
  "expected numbers",
  "categories of named items",
  "numbers of named items",
  "is named",
];

const BLANK: DenseFeatures = { facets: new Int8Array(DIMENSIONS), traits: new Int8Array(ATTRIBUTE_DIMENSIONS) };

const NOTHING = new Float32Array(DIMENSIONS + ATTRIBUTE_DIMENSIONS);

/** The mean of the named items, laid out like an expected answer. */
function namedItems(mentions: readonly Mention[], portraits: readonly (DenseFeatures | undefined)[]): Float32Array {
  if (mentions.length === 0) return NOTHING;
  const sum = NOTHING.slice();
  const total = mentions.reduce((all, { strength }) => all + strength, 0);
  mentions.forEach(({ strength }, index) => {
    const { facets, traits } = portraits[index] ?? BLANK;
    const scale = 1 / STEPS / Math.max(1, total);
    addQuantised(sum, strength, { scale, bytes: facets.subarray(0, DIMENSIONS) });
    addQuantised(sum.subarray(DIMENSIONS), strength, { scale, bytes: traits });
  });
  return sum;
}

const WIDTH = MEANING_SIGNALS.length;
/** Where each group of signals starts. */
const [NEAREST, WITHOUT_REQUESTS, BY_TRAITS, NAMED] = [0, 2, 5, 9];

function fillByFacets(signals: Float32Array, directions: Float32Array[], portraits: DenseFeatures[]): void {
  const dots = byteDots(
    directions.map((vector) => vector.subarray(0, DIMENSIONS)),
    portraits.map(({ facets }) => facets),
  );
  for (let direction = 0, facet = 0; direction < directions.length; direction++) {
    for (let index = 0; index < portraits.length; index++) {
      const end = facet + portraits[index].facets.length / DIMENSIONS;
      let nearest = dots[facet];
      signals[index * WIDTH + WITHOUT_REQUESTS + direction] = nearest / STEPS;
      for (facet++; facet < end; facet++) if (dots[facet] > nearest) nearest = dots[facet];
      if (direction < WITHOUT_REQUESTS) signals[index * WIDTH + NEAREST + direction] = nearest / STEPS;
    }
  }
}

const traitQueries = [0, 1, 2, 3].map(() => new Float32Array(ATTRIBUTE_DIMENSIONS));

function fillByTraits(signals: Float32Array, directions: Float32Array[], portraits: DenseFeatures[]): void {
  // Each direction is asked twice: for its categories alone, and for its numbers.
  directions.forEach((vector, index) => {
    traitQueries[2 * index].set(vector.subarray(DIMENSIONS, DIMENSIONS + CATEGORY_DIMENSIONS));
    traitQueries[2 * index + 1].set(vector.subarray(DIMENSIONS + CATEGORY_DIMENSIONS), CATEGORY_DIMENSIONS);
  });
  const dots = byteDots(
    traitQueries,
    portraits.map(({ traits }) => traits),
  );
  for (let query = 0, at = 0; query < traitQueries.length; query++) {
    for (let index = 0; index < portraits.length; index++)
      signals[index * WIDTH + BY_TRAITS + query] = dots[at++] / STEPS;
  }
}

/** The dense signals of each item, item after item. `portraits` holds those of the items, then of the mentions. */
export function meaningSignals(
  query: Query,
  mentions: readonly Mention[],
  items: Int32Array,
  portraits: readonly (DenseFeatures | undefined)[],
): Float32Array {
  const own = portraits.slice(0, items.length).map((portrait) => portrait ?? BLANK);
  const expected = expectedAnswer(query);
  const named = namedItems(mentions, portraits.slice(items.length));
  const signals = new Float32Array(items.length * WIDTH);
  fillByFacets(signals, [projectQuery(query, OVERALL) ?? NOTHING, expected, named], own);
  fillByTraits(signals, [expected, named], own);
  for (const { item, strength } of mentions) {
    for (let index = items.indexOf(item); index >= 0; index = items.indexOf(item, index + 1))
      signals[index * WIDTH + NAMED] = strength;
  }
  return signals;
}

/** What the dense signals add to each item's score. An item that no model knows gets the mean of the others. */
export function meaningScores(
  signals: Float32Array,
  weights: readonly number[],
  portraits: readonly (DenseFeatures | undefined)[],
): Float64Array {
  const scores = new Float64Array(signals.length / weights.length);
  let [total, known] = [0, 0];
  for (let index = 0, at = 0; index < scores.length; index++) {
    let sum = 0;
    for (let signal = 0; signal < weights.length; signal++) sum += weights[signal] * signals[at++];
    scores[index] = sum;
    total += sum;
    if (portraits[index]) known++;
  }
  for (let index = 0; index < scores.length; index++) if (!portraits[index]) scores[index] = total / (known || 1);
  return scores;
}
