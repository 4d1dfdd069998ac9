import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { idf, lengthFactor, saturate } from "../../../plugin/search/match-signals.js";
import { termsOf } from "../../../plugin/text/terms.js";
import type { SearchHoldout } from "./holdout-index.js";
import type { InvertedIndex } from "./inverted.js";

/**
 * The top ten by BM25 with Elasticsearch's default parameters, over all the text of each item: the baseline that search
 * is measured against. `index` holds plain counts.
 */
export function bm25(
  index: InvertedIndex,
  { input, termNumbers, listable }: SearchHoldout,
): (text: string) => number[] {
  const lengths = new Float64Array(index.itemCount);
  for (const { fieldTexts } of index.parts)
    for (const [fieldText, item] of fieldTexts.item.entries()) lengths[item] += fieldTexts.words[fieldText];
  const nonEmpty = lengths.reduce((sum, length) => sum + Math.sign(length), 0);
  const usual = lengths.reduce((sum, length) => sum + length, 0) / nonEmpty;
  const known = new Map<number, { items: Int32Array; scores: Float32Array }>();
  const postingsOf = (term: number): { items: Int32Array; scores: Float32Array } => {
    const [items, scores]: number[][] = [[], []];
    index.each(term, ({ item, count }) => {
      items.push(item);
      scores.push(saturate(count * lengthFactor(lengths[item] / usual, 0.75), 1.2));
    });
    return { items: Int32Array.from(items), scores: Float32Array.from(scores) };
  };
  const totals = new Float32Array(index.itemCount);
  return (text) => {
    totals.fill(0);
    for (const key of termsOf(text, input.collection.language)) {
      const term = termNumbers.get(key);
      if (term === undefined) continue;
      const postings = known.get(term) ?? postingsOf(term);
      known.set(term, postings);
      const { items, scores } = postings;
      const weight = idf(items.length, nonEmpty);
      for (let at = 0; at < items.length; at++) totals[items[at]] += weight * scores[at];
    }
    return [...topIndexes(totals, 10, listable)].filter((item) => totals[item] > 0);
  };
}
