// Turns a query with known answers into a training example: the signals of the answers, of the items that the current
// weights rank best, and of a sample of the rest.

import { sortedIndexOf } from "../../../plugin/numeric/binary-search.js";
import { rowOf } from "../../../plugin/numeric/vectors.js";
import { commonnessOf, majorClauses, retrieve } from "../../../plugin/search/candidates.js";
import { DENSE_SIGNALS, denseSignals } from "../../../plugin/search/dense-signals.js";
import { MATCH_SIGNALS, matchSignals } from "../../../plugin/search/match-signals.js";
import type { Query } from "../../../plugin/search/query.js";
import { mentionsIn } from "../../../plugin/search/titles.js";
import type { Random } from "../../numeric/random.js";
import type { HoldoutIndex } from "./holdout-index.js";
import { SIZE_SIGNALS } from "./priors.js";
import type { SearchExample } from "./softmax.js";
import { SEARCH_FEATURES } from "./weights.js";

/** How many of the best-ranked items an example holds. */
export const HARD_NEGATIVES = 40;
/** How many are sampled from each band of ranks, and from the items beyond the last. */
const SAMPLED = 14;
/**
 * Where the bands end. In a large catalogue, a sample of all items alone would miss the hundreds that match almost as
 * well as the best, and weights that raised those would go unpunished.
 */
const DEPTHS = [200, 800];

async function signalsOf(index: HoldoutIndex, query: Query, items: number[]): Promise<Float32Array> {
  const { inverted, termNumbers, textModel } = index.holdout;
  const clauses = majorClauses(query.clauses);
  const commonness = commonnessOf(clauses);
  const numbers = clauses.map(({ key }) => termNumbers.get(key) as number);
  const mentions = mentionsIn(query, index.model.titles);
  const features = await index.denseFeatures([...items, ...mentions.map(({ item }) => item)]);
  const dense = denseSignals(query, mentions, Int32Array.from(items), features);
  const signals = new Float32Array(items.length * SEARCH_FEATURES);
  const matched = new Float32Array(MATCH_SIGNALS);
  items.forEach((item, position) => {
    const at = position * SEARCH_FEATURES;
    const read = inverted.itemReader(item);
    clauses.forEach(({ term, share }, clause) => {
      if (sortedIndexOf(term.items, item) < 0) return;
      matchSignals(read(numbers[clause]).frequencies, term.probability, matched);
      for (let signal = 0; signal < MATCH_SIGNALS; signal++) signals[at + signal] += share * matched[signal];
    });
    for (let signal = 0; signal < SIZE_SIGNALS; signal++) {
      const size = textModel.sizes[item * SIZE_SIGNALS + signal];
      signals[at + MATCH_SIGNALS + signal] = size;
      signals[at + MATCH_SIGNALS + SIZE_SIGNALS + signal] = commonness * size;
    }
    signals.set(rowOf(dense, DENSE_SIGNALS.length, position), at + MATCH_SIGNALS + 2 * SIZE_SIGNALS);
  });
  return signals;
}

export async function exampleOf(
  index: HoldoutIndex,
  { query, answers, ranked }: { query: Query; answers: readonly number[]; ranked: readonly number[] },
  random: Random,
): Promise<SearchExample> {
  const { listable } = index.holdout;
  const { keys } = retrieve(majorClauses(query.clauses), index.model.priors, listable, DEPTHS[DEPTHS.length - 1]);
  const chosen = new Set([...answers, ...ranked]);
  const items = [...chosen];
  const offsets = items.map(() => 0);
  const sample = (count: number, itemAt: (index: number) => number | undefined): void => {
    const draws = Math.min(count, SAMPLED);
    for (let draw = 0; draw < draws; draw++) {
      const item = itemAt(Math.floor(((draw + random()) * count) / draws));
      if (item === undefined || chosen.has(item)) continue;
      items.push(item);
      offsets.push(Math.log(count / draws));
    }
  };
  DEPTHS.forEach((depth, band) => {
    const found = keys.subarray(DEPTHS[band - 1] ?? 0, depth);
    sample(found.length, (at) => found[at]);
  });
  sample(listable.length, (item) => (listable[item] && !keys.includes(item) ? item : undefined));
  const signals = await signalsOf(index, query, items);
  return { signals, offsets: Float32Array.from(offsets), answers: answers.length };
}
