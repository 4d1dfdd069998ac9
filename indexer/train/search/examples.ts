// Turns a query with known answers into a training example: the signals of the answers, of the items that the current
// weights rank best, and of a sample of the rest.

import { rowOf } from "../../../plugin/numeric/vectors.js";
import { commonnessOf, retrieve, withMajorClauses } from "../../../plugin/search/candidates.js";
import { DENSE_SIGNALS } from "../../../plugin/search/dense-signals.js";
import { REVIEW } from "../../../plugin/search/fields.js";
import { MATCH_SIGNALS, matchSignals } from "../../../plugin/search/match-signals.js";
import { postingOf } from "../../../plugin/search/model.js";
import { mentionsIn } from "../../../plugin/search/names.js";
import type { Query } from "../../../plugin/search/query.js";
import { rank } from "../../../plugin/search/rank.js";
import { queryOf } from "../../../plugin/search/search-index.js";
import { TitleMatcher } from "../../../plugin/search/title-signals.js";
import type { Random } from "../../numeric/random.js";
import type { HoldoutIndex } from "./holdout-index.js";
import { SIZE_SIGNALS } from "./priors.js";
import type { SearchExample } from "./softmax.js";
import { SIGNAL_COUNT, SIGNAL_INDEXES } from "./weights.js";

/** How many of the best-ranked items an example holds. */
const HARD_NEGATIVES = 40;
/** How many are sampled from each band of ranks, and from the items beyond the last. */
const SAMPLED = 14;
/**
 * Where the bands end. In a large catalogue, a sample of all items alone would miss the hundreds that match almost as
 * well as the best, and weights that raised those would go unpunished.
 */
const DEPTHS = [200, 800];

interface Answered {
  query: Query;
  ranked: readonly number[];
  answers: readonly number[];
  /** The query was made from a review of the first answer, which is to be left out. */
  withoutReview?: boolean;
}

export async function searchHoldout(index: HoldoutIndex, text: string): Promise<{ query: Query; ranked: number[] }> {
  const query = await queryOf(index, text);
  const { hits } = await rank(index, { query, allowed: index.lexicon.listed, wanted: HARD_NEGATIVES });
  return { query, ranked: hits.slice(0, HARD_NEGATIVES).map(({ item }) => item) };
}

async function signalsOf(
  index: HoldoutIndex,
  { query, withoutReview }: Answered,
  items: number[],
): Promise<Float32Array> {
  const { inverted, termNumbers, textModel } = index.holdout;
  const { clauses } = withMajorClauses(query);
  const commonness = commonnessOf(clauses);
  const numbers = clauses.map(({ key }) => termNumbers.get(key) as number);
  const mentions = mentionsIn(query, index.model.names);
  const dense = await index.dense.withSignals(query, mentions, items, (all) =>
    all.slice(0, items.length * DENSE_SIGNALS.length),
  );
  const encoded = query.vector && (await index.encoder?.signals(query.vector, items));
  const titles = query.kind === "short" && new TitleMatcher(query, index.lexicon.titles);
  const signals = new Float32Array(items.length * SIGNAL_COUNT);
  const matched = new Float32Array(MATCH_SIGNALS);
  items.forEach((item, position) => {
    const row = rowOf(signals, SIGNAL_COUNT, position);
    const read = inverted.itemReader(item);
    clauses.forEach(({ term, share }, clause) => {
      if (postingOf(term, item) < 0) return;
      const { frequencies, reviews } = read(numbers[clause]);
      if (withoutReview && position === 0 && reviews > 0) frequencies[REVIEW] *= (reviews - 1) / reviews;
      matchSignals(query.kind, frequencies, term.probability, matched);
      for (let signal = 0; signal < MATCH_SIGNALS; signal++) row[signal] += share * matched[signal];
    });
    for (let signal = 0; signal < SIZE_SIGNALS; signal++) {
      const size = textModel.sizes[item * SIZE_SIGNALS + signal];
      row[SIGNAL_INDEXES.prior[signal]] = size;
      row[SIGNAL_INDEXES.lengthNorm[signal]] = commonness * size;
    }
    if (titles) titles.signals(item, row, SIGNAL_INDEXES.title[0]);
    row.set(rowOf(dense, DENSE_SIGNALS.length, position), SIGNAL_INDEXES.dense[0]);
    if (encoded) row.set(encoded[position], SIGNAL_INDEXES.encoder[0]);
  });
  return signals;
}

export async function exampleOf(index: HoldoutIndex, answered: Answered, random: Random): Promise<SearchExample> {
  const { listable } = index.holdout;
  const { query, answers, ranked } = answered;
  const hits = await retrieve(index.model, withMajorClauses(query), index.lexicon.listed, DEPTHS[DEPTHS.length - 1]);
  const keys = hits.map(({ item }) => item);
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
    const found = keys.slice(DEPTHS[band - 1] ?? 0, depth);
    sample(found.length, (at) => found[at]);
  });
  sample(listable.length, (item) => (listable[item] && !keys.includes(item) ? item : undefined));
  const signals = await signalsOf(index, answered, items);
  return { signals, offsets: Float32Array.from(offsets), answers: answers.length };
}
