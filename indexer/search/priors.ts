import { DESCRIPTION, REQUEST, SLOTS, slotOf } from "../../plugin/search/fields.js";
import type { SearchModel } from "../../plugin/search/model.js";
import type { Inverted } from "./inverted.js";

/** The length of all text but requests, then the number of documents in each domain. */
export const PRIOR_SIGNALS = 1 + SLOTS - DESCRIPTION;

export function priorSignalOf(field: number): number {
  return 1 + slotOf(field) - DESCRIPTION;
}

/** Item after item, each as log(1 + count). */
export function priorSignals({ itemCount, parts }: Inverted): Float32Array {
  const counts = new Float32Array(itemCount * PRIOR_SIGNALS);
  for (const { cells } of parts) {
    cells.field.forEach((field, cell) => {
      const at = cells.item[cell] * PRIOR_SIGNALS;
      if (field !== REQUEST) counts[at] += cells.words[cell];
      if (field >= DESCRIPTION) counts[at + priorSignalOf(field)] += cells.documents[cell];
    });
  }
  return counts.map(Math.log1p);
}

export function priorsOf(signals: Float32Array, weights: readonly number[]): Pick<SearchModel, "priors" | "newPrior"> {
  const priors = new Float32Array(signals.length / PRIOR_SIGNALS);
  for (let at = 0; at < signals.length; at++)
    priors[Math.floor(at / PRIOR_SIGNALS)] += weights[at % PRIOR_SIGNALS] * signals[at];
  // A new item has had no chance to gather documents, so it starts in the middle.
  return { priors, newPrior: priors.toSorted()[priors.length >> 1] ?? 0 };
}
