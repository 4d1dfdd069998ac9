// The vectors of all items' texts in shared memory, where search's training reads them.

import {
  type EncodedItem,
  meanOf,
  quantiseUnit,
  sumLengthsOf,
  TEXT_KIND,
  unpackTexts,
  withoutDirections,
} from "../../../plugin/encoder/features.js";
import { ENCODED_SPACE } from "../../../plugin/encoder/tables.js";
import { normalise, rowOf } from "../../../plugin/numeric/vectors.js";
import type { Space } from "../../../plugin/stores/contract/store.js";
import { sharedArray } from "../../numeric/shared-arrays.js";

/** With fewer texts of a kind, their mean is their subject more than their style. */
const FEWEST_TEXTS = 200;

/** The columns of `EncodedItem` for all items: item i has the texts from `starts[i]` up to `starts[i + 1]`. */
export interface EncodedItems extends EncodedItem {
  width: number;
  starts: Int32Array;
  sumLengths: Float32Array;
  /** By document: the text that holds a request's vector, or −1. */
  requestTexts: Int32Array;
}

export function encodedItemAt(items: EncodedItems, item: number): EncodedItem {
  const [from, to] = [items.starts[item], items.starts[item + 1]];
  return {
    bytes: items.bytes.subarray(from * items.width, to * items.width),
    scales: items.scales.subarray(from, to),
    kinds: items.kinds.subarray(from, to),
    sources: items.sources.subarray(from, to),
    sumLengths: items.sumLengths.subarray(2 * item, 2 * item + 2),
  };
}

function vectorAt({ bytes, width }: EncodedItems, text: number): Float32Array {
  const vector = new Float32Array(bytes.subarray(text * width, (text + 1) * width));
  normalise(vector);
  return vector;
}

/** A request as a query. Of a great many requests, only a sample has one. */
export function requestVector(items: EncodedItems, document: number): Float32Array | undefined {
  return items.requestTexts[document] >= 0 ? vectorAt(items, items.requestTexts[document]) : undefined;
}

/**
 * All of a shop's reviews resemble each other, and so do its requests, which drowns what each is about. This takes the
 * mean direction of each kind of text out of every vector, sets the scales, and returns the directions.
 */
export function removeCommonDirections(items: EncodedItems): Float32Array[] {
  const { kinds, width } = items;
  const directions: Float32Array[] = [];
  for (const kind of Object.values(TEXT_KIND)) {
    const texts = [...kinds.keys()].filter((text) => kinds[text] === kind);
    if (texts.length < FEWEST_TEXTS) continue;
    const sum = new Float32Array(width);
    for (const text of texts) {
      const vector = vectorAt(items, text);
      for (let at = 0; at < width; at++) sum[at] += vector[at];
    }
    directions.push(withoutDirections(sum, directions));
  }
  for (let text = 0; text < kinds.length; text++) {
    const { bytes, scale } = quantiseUnit(withoutDirections(vectorAt(items, text), directions));
    items.bytes.set(bytes, text * width);
    items.scales[text] = scale;
  }
  return directions;
}

/** The items' unit means. It also sets `sumLengths`. */
export function meanSpace(items: EncodedItems): Space {
  const { width, starts } = items;
  const vectors = sharedArray(Float32Array, starts.length * width);
  const keys: number[] = [];
  for (let item = 0; item < starts.length - 1; item++) {
    const texts = unpackTexts(encodedItemAt(items, item));
    const { mean, sumLength } = meanOf(texts);
    items.sumLengths.set(sumLengthsOf(texts), 2 * item);
    if (sumLength > 0) rowOf(vectors, width, keys.push(item) - 1).set(mean);
  }
  const filled = vectors.subarray(0, keys.length * width);
  return { name: ENCODED_SPACE, metric: "cosine", dimensions: width, keys: Int32Array.from(keys), vectors: filled };
}
