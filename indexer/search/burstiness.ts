import { rarity } from "../../plugin/search/matching.js";
import type { Inverted } from "./inverted.js";

/** Without evidence, a word's burstiness is taken to be this part of its inverse document frequency. */
const PRIOR_SLOPE = 0.4;
/** The prior counts for this many observed repeats. */
const PRIOR_REPEATS = 0.5;
/** Nearly every word is a little bursty, through the style and length of an item's texts. */
const BACKGROUND = 0.2;
/** Every word keeps this part of its inverse document frequency, so that it can still be searched for. */
const FLOOR_SLOPE = 0.03;

export interface TermStatistics {
  /** How many items have each term. */
  holders: Int32Array;
  /** Its share of all words. */
  chances: Float32Array;
  weights: Float32Array;
}

/**
 * Weighs each term by the log of how much likelier than chance it is in one document about an item, given that another
 * has it. "Vampire" recurs and "vaguely" does not, although both are rare. A query is one more such document.
 */
export function weighTerms(index: Inverted): TermStatistics {
  const [documents, variety, squares] = [0, 0, 0].map(() => new Float64Array(index.itemCount));
  let words = 0;
  for (const { cells } of index.parts) {
    cells.item.forEach((item, cell) => {
      documents[item] += cells.documents[cell];
      variety[item] += cells.variety[cell];
      squares[item] += cells.squaredVariety[cell];
      words += cells.words[cell];
    });
  }
  // Each document has one vote, which it shares among its pairs with the others of its item.
  const pairs = variety.reduce((sum, own, item) => sum + (own ** 2 - squares[item]) / (documents[item] || 1), 0);
  const allVariety = variety.reduce((sum, own) => sum + own, 0);
  const items = documents.reduce((sum, own) => sum + Math.sign(own), 0);

  const holders = new Int32Array(index.termCount);
  const [chances, weights] = [new Float32Array(index.termCount), new Float32Array(index.termCount)];
  const sums = { count: 0.5, documents: 0.5, repeats: 0.5 };
  for (let term = 0; term < index.termCount; term++) {
    sums.count = sums.documents = sums.repeats = 0;
    index.each(term, (match) => {
      holders[term]++;
      sums.count += match.count;
      sums.documents += match.documents;
      sums.repeats += (match.documents * (match.documents - 1)) / documents[match.item];
    });
    const idf = rarity(holders[term], items);
    const expected = (sums.documents / allVariety) ** 2 * pairs;
    const lift = (sums.repeats + PRIOR_REPEATS) / (expected + PRIOR_REPEATS * Math.exp(-PRIOR_SLOPE * idf));
    weights[term] = Math.max(Math.log(lift) - BACKGROUND, FLOOR_SLOPE * idf);
    chances[term] = (sums.count + 1) / words;
  }
  return { holders, chances, weights };
}
