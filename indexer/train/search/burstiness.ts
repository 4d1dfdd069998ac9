import { idf } from "../../../plugin/search/match-signals.js";
import type { TermCounts } from "../domains/counts.js";
import type { InvertedIndex } from "./inverted.js";
import { TermTotals } from "./totals.js";

/** Without evidence, a word's burstiness is taken to be this part of its inverse document frequency. */
const PRIOR_SLOPE = 0.4;
/** A prior counts for this many observed repeats. */
const PRIOR_REPEATS = 0.5;
/** Nearly every word is a little bursty, through the style and length of an item's texts. */
const BACKGROUND = 0.15;
/** Every word keeps this part of its inverse document frequency, so that it can still be searched for. */
const FLOOR_SLOPE = 0.03;

export interface TermStatistics {
  /** How many items have each term. */
  itemCounts: Int32Array;
  /** Its share of all words. */
  probabilities: Float32Array;
  weights: Float32Array;
}

/** Sums over pairs of documents about one item, by how many of the two are requests. */
class Pairs {
  neither = 0;
  one = 0;
  both = 0;
  /** The documents themselves. */
  others = 0;
  requests = 0;

  /** Adds an item's pairs. Each of its documents has one vote, which it shares among its pairs. */
  add(others: number, otherSquares: number, requests: number, requestSquares: number, documents: number): void {
    this.others += others;
    this.requests += requests;
    this.neither += (others * others - otherSquares) / documents;
    this.one += (others * requests) / documents;
    this.both += (requests * requests - requestSquares) / documents;
  }
}

/** The pairs in which both documents have the term that was last read. `documents` is by item. */
function pairsOf({ items, own, requested }: TermTotals, size: number, documents: Float64Array): Pairs {
  const pairs = new Pairs();
  for (let at = 0; at < size; at++) pairs.add(own[at], own[at], requested[at], requested[at], documents[items[at]]);
  return pairs;
}

function occurrences({ starts, count }: TermCounts, term: number): number {
  let sum = 0;
  for (let at = starts[term]; at < starts[term + 1]; at++) sum += count[at];
  return sum;
}

/** Observed over expected repeats, drawn towards a prior ratio. */
function lift(observed: number, expected: number, prior: number): number {
  return (observed + PRIOR_REPEATS) / (expected + PRIOR_REPEATS / prior);
}

function sumOf(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/**
 * Weighs each term by the log of how much likelier than chance it is in one document about an item, given that another
 * has it. "Vampire" recurs and "vaguely" does not, although both are rare. A query is one more such document, and is
 * most like a request: so pairs with a request decide, and all pairs give their prior.
 */
export function weighTerms(index: InvertedIndex): TermStatistics {
  const documents = new Float64Array(index.itemCount);
  const [others, requests] = index.parts.map(({ fieldTexts }) => {
    const [distinct, squares] = [new Float64Array(index.itemCount), new Float64Array(index.itemCount)];
    fieldTexts.item.forEach((item, fieldText) => {
      documents[item] += fieldTexts.documents[fieldText];
      distinct[item] += fieldTexts.distinct[fieldText];
      squares[item] += fieldTexts.squaredDistinct[fieldText];
    });
    return { distinct, squares, total: sumOf(distinct) || 1, words: sumOf(fieldTexts.words) };
  });
  const expected = new Pairs();
  documents.forEach((count, item) => {
    expected.add(
      others.distinct[item],
      others.squares[item],
      requests.distinct[item],
      requests.squares[item],
      count || 1,
    );
  });
  const items = sumOf(documents.map(Math.sign));

  const totals = new TermTotals(index, "documents");
  const itemCounts = new Int32Array(index.termCount);
  const [probabilities, weights] = [new Float32Array(index.termCount), new Float32Array(index.termCount)];
  for (let term = 0; term < index.termCount; term++) {
    itemCounts[term] = totals.read(term);
    const seen = pairsOf(totals, itemCounts[term], documents);
    // Requests have a vocabulary of their own, so chance is reckoned for them apart.
    const p = seen.others / others.total;
    const q = seen.requests / requests.total;
    const neither = p * p * expected.neither;
    const one = p * q * expected.one;
    const both = q * q * expected.both;
    const inverse = idf(itemCounts[term], items);
    const general = lift(
      seen.neither + 2 * seen.one + seen.both,
      neither + 2 * one + both,
      Math.exp(PRIOR_SLOPE * inverse),
    );
    weights[term] = Math.max(
      Math.log(lift(seen.one + seen.both, one + both, general)) - BACKGROUND,
      FLOOR_SLOPE * inverse,
    );
    probabilities[term] =
      (occurrences(index.parts[0], term) + occurrences(index.parts[1], term) + 1) / (others.words + requests.words);
  }
  return { itemCounts, probabilities, weights };
}
