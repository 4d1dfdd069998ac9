import { DESCRIPTION, REQUEST, SLOTS, slotOf, TITLE } from "../../../plugin/search/fields.js";
import type { Priors, Weights } from "../../../plugin/search/model.js";
import type { InvertedIndex } from "./inverted.js";

/** The length of all text but requests, the length of the title, then the number of documents in each domain. */
export const SIZE_SIGNALS = 2 + SLOTS - DESCRIPTION;

export const TITLE_LENGTH = 1;

export function sizeSignalOf(field: number): number {
  return 2 + slotOf(field) - DESCRIPTION;
}

/** Item after item, each as log(1 + count). */
export function sizeSignals({ itemCount, parts }: InvertedIndex): Float32Array {
  const counts = new Float32Array(itemCount * SIZE_SIGNALS);
  for (const { fieldTexts } of parts) {
    fieldTexts.field.forEach((field, fieldText) => {
      const at = fieldTexts.item[fieldText] * SIZE_SIGNALS;
      if (field !== REQUEST) counts[at] += fieldTexts.words[fieldText];
      if (field === TITLE) counts[at + TITLE_LENGTH] += fieldTexts.words[fieldText];
      if (field >= DESCRIPTION) counts[at + sizeSignalOf(field)] += fieldTexts.documents[fieldText];
    });
  }
  for (let at = 0; at < counts.length; at++) if (counts[at] > 0) counts[at] = Math.log1p(counts[at]);
  return counts;
}

function weighted(sizes: Float32Array, weights: readonly number[]): Float32Array {
  const count = sizes.length / SIZE_SIGNALS;
  const sums = new Float32Array(count + 1);
  for (let item = 0; item < count; item++)
    for (let signal = 0; signal < SIZE_SIGNALS; signal++)
      sums[item] += weights[signal] * sizes[item * SIZE_SIGNALS + signal];
  // A new item has had no chance to gather documents, so it starts in the middle.
  sums[count] = sums.slice(0, count).sort()[count >> 1] ?? 0;
  return sums;
}

export function priorsOf(sizes: Float32Array, weights: Weights): Priors {
  const [base, lengthNorm] = [weighted(sizes, weights.prior), weighted(sizes, weights.lengthNorm)];
  const greatest = (values: Float32Array): number => values.reduce((most, value) => Math.max(most, value));
  return { base, lengthNorm, highest: { base: greatest(base), lengthNorm: greatest(lengthNorm) } };
}
