import { LRUCache } from "lru-cache";
import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { idf, lengthFactor, saturate } from "../../../plugin/search/match-signals.js";
import { termsOf } from "../../../plugin/text/terms.js";
import type { SearchHoldout } from "./holdout-index.js";
import type { InvertedIndex } from "./inverted.js";
import { TermTotals } from "./totals.js";

/** Each takes 8 bytes. */
const CACHED_POSTINGS = 2e7;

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
  const counts = new TermTotals(index, "count");
  const known = new LRUCache<number, { items: Int32Array; scores: Float32Array }>({
    maxSize: CACHED_POSTINGS,
    sizeCalculation: ({ items }) => items.length + 1,
    memoMethod: (term) => {
      const items = counts.items.slice(0, counts.read(term));
      const scores = new Float32Array(items.length);
      for (let at = 0; at < items.length; at++)
        scores[at] = saturate(
          (counts.own[at] + counts.requested[at]) * lengthFactor(lengths[items[at]] / usual, 0.75),
          1.2,
        );
      return { items, scores };
    },
  });
  const totals = new Float32Array(index.itemCount);
  return (text) => {
    totals.fill(0);
    for (const key of termsOf(text, input.collection.language)) {
      const term = termNumbers.get(key);
      if (term === undefined) continue;
      const { items, scores } = known.memo(term);
      const weight = idf(items.length, nonEmpty);
      for (let at = 0; at < items.length; at++) totals[items[at]] += weight * scores[at];
    }
    return [...topIndexes(totals, 10, listable)].filter((item) => totals[item] > 0);
  };
}
