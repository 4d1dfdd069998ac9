import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { lengthFactor, rarity, saturate } from "../../../plugin/search/matching.js";
import { projectQuery, type Query, type Wording } from "../../../plugin/search/query.js";
import { exactSearch } from "../domains/agreement.js";
import type { Embedding } from "../domains/embedding.js";
import type { Setting } from "./fold.js";
import type { Inverted } from "./inverted.js";

/** A way to rank items that the fusion is compared with. It gives the top ten. */
export type Baseline = (query: Query, wording: Wording) => number[];

/** BM25 with Elasticsearch's default parameters, over all the text of each item. `index` holds plain counts. */
export function bm25(index: Inverted, { termNumbers, listable }: Setting): Baseline {
  const lengths = new Float64Array(index.itemCount);
  for (const { cells } of index.parts)
    for (const [cell, item] of cells.item.entries()) lengths[item] += cells.words[cell];
  const items = lengths.reduce((sum, length) => sum + Math.sign(length), 0);
  const usual = lengths.reduce((sum, length) => sum + length, 0) / items;
  const known = new Map<number, { holders: Int32Array; scores: Float32Array }>();
  const postingsOf = (term: number): { holders: Int32Array; scores: Float32Array } => {
    const [holders, scores]: number[][] = [[], []];
    index.each(term, ({ item, count }) => {
      holders.push(item);
      scores.push(saturate(count * lengthFactor(lengths[item] / usual, 0.75), 1.2));
    });
    return { holders: Int32Array.from(holders), scores: Float32Array.from(scores) };
  };
  const totals = new Float32Array(index.itemCount);
  return (_, { terms }) => {
    totals.fill(0);
    for (const [key, { count }] of terms) {
      const term = termNumbers.get(key);
      if (term === undefined) continue;
      const postings = known.get(term) ?? postingsOf(term);
      known.set(term, postings);
      const { holders, scores } = postings;
      const weight = count * rarity(holders.length, items);
      for (let at = 0; at < holders.length; at++) totals[holders[at]] += weight * scores[at];
    }
    return [...topIndexes(totals, 10, listable)].filter((item) => totals[item] > 0);
  };
}

/** The paper's retrieval, in one domain's space. */
export function inDomain(embedding: Embedding, { listable }: Setting): Baseline {
  const nearest = exactSearch(
    embedding,
    embedding.keys.filter((item) => listable[item]),
  );
  return (query) => {
    const vector = projectQuery(query, embedding.space);
    return vector ? [...nearest(vector)] : [];
  };
}
