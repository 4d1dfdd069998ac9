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

const NOTHING = new Float32Array(DIMENSIONS + TRAITS);

/** The mean of the named items, laid out like an expected answer. */
function namedItems(mentions: readonly Mention[], portraits: readonly (Portrait | undefined)[]): Float32Array {
  if (mentions.length === 0) return NOTHING;
  const sum = NOTHING.slice();
  const total = mentions.reduce((all, { strength }) => all + strength, 0);
  mentions.forEach(({ strength }, place) => {
    const { facets, traits } = portraits[place] ?? BLANK;
    const scale = 1 / STEPS / Math.max(1, total);
    addPacked(sum, strength, { scale, bytes: facets.subarray(0, DIMENSIONS) });
    addPacked(sum.subarray(DIMENSIONS), strength, { scale, bytes: traits });
  });
  return sum;
}

const WIDTH = MEANING_SIGNALS.length;
/** Where each group of signals starts. */
const [NEAREST, WITHOUT_REQUESTS, BY_TRAITS, NAMED] = [0, 2, 5, 9];

function fillByFacets(signals: Float32Array, directions: Float32Array[], portraits: Portrait[]): void {
  const dots = byteDots(
    directions.map((vector) => vector.subarray(0, DIMENSIONS)),
    portraits.map(({ facets }) => facets),
  );
  for (let direction = 0, facet = 0; direction < directions.length; direction++) {
    for (let place = 0; place < portraits.length; place++) {
      const end = facet + portraits[place].facets.length / DIMENSIONS;
      let nearest = dots[facet];
      signals[place * WIDTH + WITHOUT_REQUESTS + direction] = nearest / STEPS;
      for (facet++; facet < end; facet++) if (dots[facet] > nearest) nearest = dots[facet];
      if (direction < WITHOUT_REQUESTS) signals[place * WIDTH + NEAREST + direction] = nearest / STEPS;
    }
  }
}

const traitQueries = [0, 1, 2, 3].map(() => new Float32Array(TRAITS));

function fillByTraits(signals: Float32Array, directions: Float32Array[], portraits: Portrait[]): void {
  // Each direction is asked twice: for its categories alone, and for its numbers.
  directions.forEach((vector, place) => {
    traitQueries[2 * place].set(vector.subarray(DIMENSIONS, DIMENSIONS + CATEGORY_TRAITS));
    traitQueries[2 * place + 1].set(vector.subarray(DIMENSIONS + CATEGORY_TRAITS), CATEGORY_TRAITS);
  });
  const dots = byteDots(
    traitQueries,
    portraits.map(({ traits }) => traits),
  );
  for (let query = 0, at = 0; query < traitQueries.length; query++) {
    for (let place = 0; place < portraits.length; place++)
      signals[place * WIDTH + BY_TRAITS + query] = dots[at++] / STEPS;
  }
}

/** The dense signals of each item, item after item. `portraits` holds those of the items, then of the mentions. */
export function meaningSignals(
  query: Query,
  mentions: readonly Mention[],
  items: Int32Array,
  portraits: readonly (Portrait | undefined)[],
): Float32Array {
  const own = portraits.slice(0, items.length).map((portrait) => portrait ?? BLANK);
  const expected = expectedAnswer(query);
  const named = namedItems(mentions, portraits.slice(items.length));
  const signals = new Float32Array(items.length * WIDTH);
  fillByFacets(signals, [projectQuery(query, OVERALL) ?? NOTHING, expected, named], own);
  fillByTraits(signals, [expected, named], own);
  for (const { item, strength } of mentions) {
    for (let place = items.indexOf(item); place >= 0; place = items.indexOf(item, place + 1))
      signals[place * WIDTH + NAMED] = strength;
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
