// An item as the encoder sees it: one vector for each of its texts. Training and serving score a query against it
// with the same function.

import { addQuantised, byteDots, type QuantisedVector } from "../numeric/quantised.js";
import { normalise } from "../numeric/vectors.js";
import { isPublicAttribute } from "../rows/attributes.js";
import type { StoredItem } from "../stores/contract/store.js";

/** What a text is: the item's own row, a stored review, a customer's request, or any other document. */
export const TEXT_KIND = { own: 0, review: 1, request: 2, document: 3 } as const;

export interface SentenceVector extends QuantisedVector {
  kind: number;
  /** The number of the review or document. */
  source: number;
}

/** The fields of its texts as columns, their bytes back to back. */
export interface EncodedItem {
  bytes: Int8Array;
  scales: Float32Array;
  kinds: Uint8Array;
  sources: Int32Array;
  /** The lengths of the sum of its vectors: with its requests, and without. */
  sumLengths: ArrayLike<number>;
}

/** The title, the public attributes that are words, and the description. */
export function ownText({ title, attributes, description }: StoredItem, publicAttributes: readonly string[]): string {
  const values = Object.entries(attributes)
    .flatMap(([name, held]) => (isPublicAttribute(name, publicAttributes) ? held : []))
    .filter((value) => typeof value === "string" && !/^(?:https?:|data:|\/)/.test(value));
  return [title, values.slice(0, 10).join(", "), description].filter(Boolean).join(". ");
}

/** A vector's direction in bytes, with the scale that gives them a length of 1. */
export function quantiseUnit(vector: Float32Array): QuantisedVector {
  const bytes = new Int8Array(vector.length);
  let [largest, squares] = [0, 0];
  for (const value of vector) largest = Math.max(largest, Math.abs(value));
  for (let at = 0; at < vector.length; at++) {
    bytes[at] = Math.round((127 * vector[at]) / largest);
    squares += bytes[at] ** 2;
  }
  return { bytes, scale: 1 / Math.sqrt(squares || 1) };
}

/** Takes orthonormal directions out of a vector, and scales what is left to length 1. */
export function withoutDirections(vector: Float32Array, directions: readonly Float32Array[]): Float32Array {
  for (const direction of directions) {
    let dot = 0;
    for (let at = 0; at < vector.length; at++) dot += vector[at] * direction[at];
    for (let at = 0; at < vector.length; at++) vector[at] -= dot * direction[at];
  }
  normalise(vector);
  return vector;
}

/** The texts' mean as a unit vector, and the length of their sum. */
export function meanOf(texts: readonly QuantisedVector[]): { mean: Float32Array; sumLength: number } {
  const mean = new Float32Array(texts[0]?.bytes.length ?? 0);
  for (const text of texts) addQuantised(mean, 1, text);
  return { mean, sumLength: normalise(mean) };
}

export function sumLengthsOf(texts: readonly SentenceVector[]): number[] {
  return [texts, texts.filter(({ kind }) => kind !== TEXT_KIND.request)].map((some) => meanOf(some).sumLength);
}

export function packTexts(texts: readonly SentenceVector[]): EncodedItem {
  const width = texts[0]?.bytes.length ?? 0;
  const bytes = new Int8Array(texts.length * width);
  for (const [index, text] of texts.entries()) bytes.set(text.bytes, index * width);
  return {
    bytes,
    scales: Float32Array.from(texts, ({ scale }) => scale),
    kinds: Uint8Array.from(texts, ({ kind }) => kind),
    sources: Int32Array.from(texts, ({ source }) => source),
    sumLengths: sumLengthsOf(texts),
  };
}

export function unpackTexts({ bytes, scales, kinds, sources }: EncodedItem): SentenceVector[] {
  const width = bytes.length / kinds.length;
  return Array.from(kinds, (kind, index) => ({
    bytes: bytes.subarray(index * width, (index + 1) * width),
    scale: scales[index],
    kind,
    source: sources[index],
  }));
}

/**
 * The query's cosine to the mean of the item's texts, to the best of them but its requests, to its own row, and to the
 * best of all. Requests count in the mean only where they raise it, so an item gains nothing by having none.
 */
export const ENCODER_FEATURES = ["encoderMean", "encoderBest", "encoderOwn", "encoderRequest"] as const;

/** In the order of `ENCODER_FEATURES`. Training leaves out the requests that are held out, by their document numbers. */
export function encoderFeatures(
  query: Float32Array,
  item: EncodedItem | undefined,
  isHeldOut?: (document: number) => boolean,
): number[] {
  if (!item || item.kinds.length === 0) return [0, 0, 0, 0];
  const { bytes, scales, kinds, sources, sumLengths } = item;
  const isLeftOut = (kind: number, source: number): boolean => kind === TEXT_KIND.request && !!isHeldOut?.(source);
  if (isHeldOut && kinds.some((kind, text) => isLeftOut(kind, sources[text])))
    return encoderFeatures(query, packTexts(unpackTexts(item).filter(({ kind, source }) => !isLeftOut(kind, source))));

  const dots = byteDots([query], [bytes]);
  let [sumOfAll, sum, bestOfAll, best, own] = [0, 0, 0, 0, 0];
  for (let text = 0; text < kinds.length; text++) {
    const cosine = dots[text] * scales[text];
    sumOfAll += cosine;
    bestOfAll = Math.max(bestOfAll, cosine);
    if (kinds[text] === TEXT_KIND.request) continue;
    sum += cosine;
    best = Math.max(best, cosine);
    if (kinds[text] === TEXT_KIND.own) own = cosine;
  }
  return [Math.max(sumOfAll / (sumLengths[0] || 1), sum / (sumLengths[1] || 1)), best, own, bestOfAll];
}
