import { ATTRIBUTES, DESCRIPTION, REQUEST, SLOTS, slotOf, TITLE } from "./fields.js";
import type { ByKind, QueryKind, Weights } from "./model.js";

/** BM25's term frequency: 1 for one occurrence, and towards k + 1 for many. */
export function saturate(frequency: number, k: number): number {
  return (frequency * (k + 1)) / (frequency + k);
}

/** BM25's length normalisation. `ratio` is a length over the usual one. */
export function lengthFactor(ratio: number, b: number): number {
  return 1 / (1 - b + b * ratio);
}

/** BM25's inverse document frequency, of a word that `having` of `items` items have. */
export function idf(having: number, items: number): number {
  return Math.log(1 + (items - having + 0.5) / (having + 0.5));
}

/**
 * A field's count as a frequency. Requests are normalised one by one as they are counted, never by their sum: that
 * would let the loss of one request raise the words of the others.
 */
export function fieldFactor(field: number, ratio: number): number {
  if (field === REQUEST || field === ATTRIBUTES) return 1;
  return lengthFactor(ratio, field === TITLE || field === DESCRIPTION ? 0.5 : 0.75);
}

/** What an occurrence in a field counts for where all fields are read as one text, as in BM25F. */
export function fieldBoost(field: number): number {
  return slotOf(field) <= DESCRIPTION || field === REQUEST ? 2 : 1;
}

/** An item's frequency of a term over all fields but requests. */
function catalogueFrequency(frequencies: Float32Array): number {
  let sum = 0;
  for (let slot = 0; slot < frequencies.length; slot++)
    if (slot !== REQUEST) sum += fieldBoost(slot) * frequencies[slot];
  return sum;
}

export const POOLED_SIGNALS = ["all text", "all text, against chance", "all text but requests"];
export const MATCH_SIGNALS = POOLED_SIGNALS.length + SLOTS;

/** The length of the imagined text that smooths each item's word frequencies. */
const SMOOTHING_WORDS = 2_000;

/**
 * What a term's frequencies in one item's fields say for that item. No signal falls as a frequency rises. `probability` is
 * the term's share of all words. Of the last signals, only those of the slots that `frequencies` has are written.
 */
export function matchSignals(kind: QueryKind, frequencies: Float32Array, probability: number, out: Float32Array): void {
  // A short query has signals of its own for titles. Where the title has the word, requests count only as a field of
  // their own: they may tell a wanted item from the rest, or just one that was asked for earlier.
  const title = kind === "short" ? frequencies[TITLE] : 0;
  const catalogue = Math.max(0, catalogueFrequency(frequencies) - fieldBoost(TITLE) * title);
  const all = catalogue + (title > 0 ? 0 : fieldBoost(REQUEST) * frequencies[REQUEST]);
  out[0] = saturate(all, 1);
  // Query likelihood with Dirichlet smoothing: a positive, smoothed pointwise mutual information.
  out[1] = Math.log(1 + all / (SMOOTHING_WORDS * probability));
  out[2] = saturate(catalogue, 2);
  for (let slot = 0; slot < frequencies.length; slot++)
    out[3 + slot] = frequencies[slot] > 0 ? saturate(frequencies[slot], 1.2) : 0;
  if (title > 0) out[3 + TITLE] = 0;
}

const signals = new Float32Array(MATCH_SIGNALS);

function weightedSum({ match }: Weights, slots: number): number {
  let sum = 0;
  for (let index = 0; index < POOLED_SIGNALS.length + slots; index++) sum += match[index] * signals[index];
  return sum;
}

/** Writes the weighted sums of the match signals, which are what a posting stores. */
export function writeImpacts(
  frequencies: Float32Array,
  probability: number,
  weights: ByKind<Weights>,
  out: ByKind<Float32Array>,
  at: number,
): void {
  matchSignals("long", frequencies, probability, signals);
  out.long[at] = weightedSum(weights.long, frequencies.length);
  // The signals of the two kinds differ only where the title has the term.
  if (frequencies[TITLE] > 0) matchSignals("short", frequencies, probability, signals);
  out.short[at] = weightedSum(weights.short, frequencies.length);
}
