/** A text counts as if it had this many more terms, so that one word does not weigh like a page. */
const SHORT = 2;
/** The terms, pairs included, of a phrase of four or five words. */
const PHRASE = 8;

/** A text reads as the sum of the weights of its distinct known terms, times this. */
export function scaleFor(terms: number): number {
  return 1 / Math.sqrt(terms + SHORT);
}

/** What one model makes of a review, in standard units, and how many of its terms it knows. */
export interface Reading {
  value: number;
  terms: number;
}

/** The mean reading of a title and a body, each given as its weights. Its value is NaN if no term is known. */
export function sentimentOf(parts: readonly (readonly number[])[]): Reading {
  const known = parts.filter(({ length }) => length > 0);
  const readings = known.map((weights) => scaleFor(weights.length) * weights.reduce((sum, weight) => sum + weight));
  return { value: readings.reduce((sum, reading) => sum + reading, 0) / known.length, terms: known.flat().length };
}

/** The rating that a review reads as. TransRev is the more accurate on a short phrase, the linear model on the rest. */
export function mixReadings(transrev: Reading, linear: Reading): number {
  if (linear.terms === 0) return transrev.value;
  const share = Math.min(transrev.terms, PHRASE) / Math.max(transrev.terms, linear.terms);
  return share * transrev.value + (1 - share) * linear.value;
}
