import { OVERALL } from "../domains/model.js";
import { addPacked } from "../domains/vectors.js";
import { byteDots } from "../kernels/bytes.js";
import { CATEGORY_TRAITS, DIMENSIONS, type Portrait, STEPS, TRAITS } from "./model.js";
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

const BLANK: Portrait = { facets: new Int8Array(DIMENSIONS), traits: new Int8Array(TRAITS) };

/** The mean of the named items, laid out like an expected answer. */
function namedItems(mentions: readonly Mention[], portraits: readonly (Portrait | undefined)[]): Float32Array {
  const sum = new Float32Array(DIMENSIONS + TRAITS);
  const total = mentions.reduce((all, { strength }) => all + strength, 0);
  mentions.forEach(({ strength }, place) => {
    const { facets, traits } = portraits[place] ?? BLANK;
    const scale = 1 / STEPS / Math.max(1, total);
    addPacked(sum, strength, { scale, bytes: facets.subarray(0, DIMENSIONS) });
    addPacked(sum.subarray(DIMENSIONS), strength, { scale, bytes: traits });
  });
  return sum;
}

function categoriesAndNumbers(vector: Float32Array): Float32Array[] {
  const traits = vector.subarray(DIMENSIONS);
  return [traits.slice().fill(0, CATEGORY_TRAITS), traits.slice().fill(0, 0, CATEGORY_TRAITS)];
}

/** The dense signals of each item, item after item. `portraits` holds those of the items, then of the mentions. */
export function meaningSignals(
  query: Query,
  mentions: readonly Mention[],
  items: ArrayLike<number>,
  portraits: readonly (Portrait | undefined)[],
): Float32Array {
  const count = items.length;
  const own = portraits.slice(0, count).map((portrait) => portrait ?? BLANK);
  const expected = expectedAnswer(query);
  const named = namedItems(mentions, portraits.slice(count));
  const directions = [projectQuery(query, OVERALL) ?? new Float32Array(DIMENSIONS), expected, named];
  const byFacet = byteDots(
    directions.map((vector) => vector.subarray(0, DIMENSIONS)),
    own.map(({ facets }) => facets),
  );
  const byTraits = byteDots(
    [...categoriesAndNumbers(expected), ...categoriesAndNumbers(named)],
    own.map(({ traits }) => traits),
  );
  const facetCount = byFacet.length / directions.length;
  const signals = new Float32Array(count * MEANING_SIGNALS.length);
  for (let place = 0, first = 0, at = 0; place < count; place++) {
    const end = first + own[place].facets.length / DIMENSIONS;
    for (let from = 0; from < 2 * facetCount; from += facetCount) {
      let nearest = byFacet[from + first];
      for (let facet = first + 1; facet < end; facet++) nearest = Math.max(nearest, byFacet[from + facet]);
      signals[at++] = nearest / STEPS;
    }
    for (let from = 0; from < byFacet.length; from += facetCount) signals[at++] = byFacet[from + first] / STEPS;
    for (let from = 0; from < byTraits.length; from += count) signals[at++] = byTraits[from + place] / STEPS;
    for (const { item, strength } of mentions) if (item === items[place]) signals[at] = strength;
    at++;
    first = end;
  }
  return signals;
}

/** What the dense signals add to each item's score. An item that no model knows gets the mean of the others. */
export function meaningScores(
  signals: Float32Array,
  weights: readonly number[],
  portraits: readonly (Portrait | undefined)[],
): Float64Array {
  const scores = new Float64Array(signals.length / weights.length);
  let [total, known] = [0, 0];
  for (let place = 0, at = 0; place < scores.length; place++) {
    let sum = 0;
    for (let signal = 0; signal < weights.length; signal++) sum += weights[signal] * signals[at++];
    scores[place] = sum;
    total += sum;
    if (portraits[place]) known++;
  }
  for (let place = 0; place < scores.length; place++) if (!portraits[place]) scores[place] = total / (known || 1);
  return scores;
}
