// An item as the encoder sees it: one vector for each of its texts. Training and serving score a query against it
// with the same function.

import { addQuantised, byteDots, type QuantisedVector } from "../numeric/quantised.js";
import { normalise } from "../numeric/vectors.js";
import { isPublicAttribute } from "../rows/attributes.js";
import type { StoredItem } from "../stores/contract/store.js";

/** What a text is: the item's own row, a stored review, a customer's request, or any other document. */
export const TEXT_KIND = { own: 0, review: 1, request: 2, document: 3 } as const;

export interface EncodedText extends QuantisedVector {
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
  /** The length of the sum of its vectors, requests apart. */
  sumLength: number;
}

/** The title, the public attributes that are words, and the description. */
export function ownText({ title, attributes, description }: StoredItem, publicAttributes: readonly string[]): string {
  const values = Object.entries(attributes)
    .flatMap(([name, held]) => (isPublicAttribute(name, publicAttributes) ? held : []))
    .filter((value) => typeof value === "string" && !/^(?:https?:|data:|\/)/.test(value));
  return [title, values.slice(0, 10).join(", "), description].filter(Boolean).join(". ");
}

/** The scale that gives these bytes a length of 1. */
export function unitScale(bytes: Int8Array): number {
  return 1 / Math.sqrt(bytes.reduce((sum, byte) => sum + byte * byte, 0) || 1);
}

export function quantiseUnit(vector: Float32Array): QuantisedVector {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const bytes = new Int8Array(vector.map((value) => Math.round((127 * value) / largest)));
  return { bytes, scale: unitScale(bytes) };
}

/** Requests stay out of an item's mean, so that having one never lowers the item's score. */
export function sumOfTexts(texts: readonly EncodedText[]): Float32Array {
  const sum = new Float32Array(texts[0]?.bytes.length ?? 0);
  for (const text of texts) if (text.kind !== TEXT_KIND.request) addQuantised(sum, 1, text);
  return sum;
}

export function packTexts(texts: readonly EncodedText[]): EncodedItem {
  const sum = sumOfTexts(texts);
  const bytes = new Int8Array(texts.length * sum.length);
  for (const [index, text] of texts.entries()) bytes.set(text.bytes, index * sum.length);
  return {
    bytes,
    scales: Float32Array.from(texts, ({ scale }) => scale),
    kinds: Uint8Array.from(texts, ({ kind }) => kind),
    sources: Int32Array.from(texts, ({ source }) => source),
    sumLength: normalise(sum),
  };
}

export function unpackTexts({ bytes, scales, kinds, sources }: EncodedItem): EncodedText[] {
  const width = bytes.length / kinds.length;
  return Array.from(kinds, (kind, index) => ({
    bytes: bytes.subarray(index * width, (index + 1) * width),
    scale: scales[index],
    kind,
    source: sources[index],
  }));
}

/**
 * The query's cosine to the mean of the item's texts, to the best of them, to its own row, and to the best of them
 * when its requests count too.
 */
export const ENCODER_FEATURES = ["encoderMean", "encoderBest", "encoderOwn", "encoderRequest"] as const;

/** In the order of `ENCODER_FEATURES`. Training leaves out the requests that are held out, by their document numbers. */
export function encoderFeatures(
  query: Float32Array,
  item: EncodedItem | undefined,
  isHeldOut?: (document: number) => boolean,
): number[] {
  if (!item || item.kinds.length === 0) return [0, 0, 0, 0];
  const { bytes, scales, kinds, sources, sumLength } = item;
  const dots = byteDots([query], [bytes]);
  let [sum, best, own, bestRequest] = [0, 0, 0, 0];
  for (let text = 0; text < kinds.length; text++) {
    const cosine = dots[text] * scales[text];
    if (kinds[text] !== TEXT_KIND.request) {
      sum += cosine;
      best = Math.max(best, cosine);
      if (kinds[text] === TEXT_KIND.own) own = cosine;
    } else if (!isHeldOut?.(sources[text])) bestRequest = Math.max(bestRequest, cosine);
  }
  return [sumLength && sum / sumLength, best, own, Math.max(best, bestRequest)];
}
