// How far each term's mean over an item's reviews is shrunk. That one reviewer wrote "capo" foretells that the next will,
// and that one wrote "yesterday" does not. In a beta-binomial model, the mean of n reviews is their sum over
// n + (1 − ρ) / ρ, where ρ is the correlation of the term between two reviews of one item.
import type { TermRows } from "../../../plugin/explain/term-sum.js";
import type { TermSpace } from "../../../plugin/explain/term-vectors.js";
import { type RowGroups, rowsOf } from "../../../plugin/numeric/groups.js";
import { evenlySpaced } from "./terms.js";

/** Of the items, and of the reviews of each. */
const SAMPLE = { items: 20_000, reviews: 100 };
/** A review is paired with all others of its item, but its pairs weigh as much as this many at most. */
const MOST_PAIRS = 10;
/** A term starts out as if so many pairs had shown this correlation. */
const PRIOR = { pairs: 30, correlation: 0.02 };
const LEAST_CORRELATION = 0.002;
/** The model's shrinkage is toward the shop's mean. This is toward zero, for which less is right. */
const STRENGTH = 0.4;

/** By term: how many empty reviews an item's mean counts as having more. */
export function fitShrinkage(space: TermSpace, terms: number, content: TermRows, byItem: RowGroups): Float32Array {
  const [holders, pairs, agreeing] = [0, 1, 2].map(() => new Float64Array(terms));
  let reviews = 0;
  for (const item of evenlySpaced(byItem.starts.length - 1, SAMPLE.items)) {
    const rows = rowsOf(byItem, item).subarray(-SAMPLE.reviews);
    const sum = space.sumOfRows(content, rows);
    const weight = Math.min(1, MOST_PAIRS / (rows.length - 1));
    reviews += rows.length;
    for (const term of sum.terms) {
      const count = sum.holdersOf(term);
      holders[term] += count;
      pairs[term] += weight * count * (rows.length - 1);
      agreeing[term] += weight * count * (count - 1);
    }
  }
  return new Float32Array(terms).map((_, term) => {
    const share = holders[term] / (reviews + 1);
    const again = (agreeing[term] + PRIOR.pairs * (share + PRIOR.correlation)) / (pairs[term] + PRIOR.pairs);
    const correlation = Math.min(1, Math.max(LEAST_CORRELATION, (again - share) / (1 - share)));
    return (STRENGTH * (1 - correlation)) / correlation;
  });
}
