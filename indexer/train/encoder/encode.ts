// Encodes a corpus with the optional sentence encoder. The vectors lie in shared memory, where search's training reads
// them, and become a table by item and a space of the items' means.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type EncodedItem, sumOfTexts, TEXT_KIND, unpackTexts } from "../../../plugin/encoder/features.js";
import { fingerprintOf, openModel } from "../../../plugin/encoder/model.js";
import { ENCODED_ITEMS, ENCODED_SPACE, ENCODER, ENCODER_CACHE } from "../../../plugin/encoder/tables.js";
import { SINGLE_ROW } from "../../../plugin/generation/table.js";
import { normalise, rowOf } from "../../../plugin/numeric/vectors.js";
import type { GenerationDraft, Snapshot, Space } from "../../../plugin/stores/contract/store.js";
import type { Corpus } from "../../corpus/corpus.js";
import { sharedArray } from "../../numeric/shared-arrays.js";
import { VectorCache } from "./cache.js";
import { queryTexts, textOf, textsByItem } from "./texts.js";

const TEXTS_PER_REPORT = 5_000;

export interface EncoderOptions {
  /** A model on huggingface.co, or a folder. */
  name: string;
  /** The generation whose vectors may be used again. */
  previous?: Snapshot;
  threads?: number;
  signal?: AbortSignal;
  progress?(message: string): void;
}

/** The columns of `EncodedItem` for all items: item i has the texts from `starts[i]` up to `starts[i + 1]`. */
export interface EncodedItems extends Omit<EncodedItem, "sumLength"> {
  width: number;
  starts: Int32Array;
  sumLengths: Float32Array;
  /** By document: the text that holds a request's vector, or −1. */
  requestTexts: Int32Array;
}

export interface EncodedCorpus {
  items: EncodedItems;
  /** For a training query. Its vector is kept for the next reindex too. */
  encode(text: string): Promise<Float32Array>;
  /** Of distinct texts. */
  counts: { encoded: number; reused: number };
  /** To be called once training has encoded its queries. */
  tables(): GenerationDraft["tables"];
  spaces: Space[];
}

export function encodedItemAt(items: EncodedItems, item: number): EncodedItem {
  const [from, to] = [items.starts[item], items.starts[item + 1]];
  return {
    bytes: items.bytes.subarray(from * items.width, to * items.width),
    scales: items.scales.subarray(from, to),
    kinds: items.kinds.subarray(from, to),
    sources: items.sources.subarray(from, to),
    sumLength: items.sumLengths[item],
  };
}

function toUnit(bytes: Int8Array): Float32Array {
  const vector = new Float32Array(bytes);
  normalise(vector);
  return vector;
}

/** A request as a query. Of a great many requests, only a sample has one. */
export function requestVector(
  { requestTexts, bytes, width }: EncodedItems,
  document: number,
): Float32Array | undefined {
  const text = requestTexts[document];
  return text >= 0 ? toUnit(bytes.subarray(text * width, (text + 1) * width)) : undefined;
}

async function encodeTexts(
  corpus: Corpus,
  cache: VectorCache,
  width: number,
  { signal, progress }: EncoderOptions,
): Promise<EncodedItems> {
  const byItem = textsByItem(corpus);
  const texts = [...byItem.flat(), ...queryTexts(corpus)];
  const items: EncodedItems = {
    width,
    bytes: sharedArray(Int8Array, texts.length * width),
    scales: sharedArray(Float32Array, texts.length),
    kinds: sharedArray(Uint8Array, texts.length),
    sources: sharedArray(Int32Array, texts.length),
    starts: sharedArray(Int32Array, byItem.length + 1),
    sumLengths: sharedArray(Float32Array, byItem.length),
    requestTexts: sharedArray(Int32Array, corpus.documents.count).fill(-1),
  };
  for (const [item, { length }] of byItem.entries()) items.starts[item + 1] = items.starts[item] + length;
  for (const [index, text] of texts.entries()) {
    signal?.throwIfAborted();
    if (index % TEXTS_PER_REPORT === 0) progress?.(`Encoding texts: ${index} of ${texts.length}`);
    const { bytes, scale } = await cache.vectorOf(textOf(corpus, text));
    items.bytes.set(bytes, index * width);
    items.scales[index] = scale;
    items.kinds[index] = text.kind;
    items.sources[index] = text.source;
    if (text.kind === TEXT_KIND.request) items.requestTexts[text.source] = index;
  }
  return items;
}

/** The items' unit means. It also fills in `sumLengths`. */
function meanSpace(items: EncodedItems): Space {
  const { width, sumLengths } = items;
  const vectors = sharedArray(Float32Array, sumLengths.length * width);
  const keys: number[] = [];
  for (let item = 0; item < sumLengths.length; item++) {
    const mean = sumOfTexts(unpackTexts(encodedItemAt(items, item)));
    sumLengths[item] = normalise(mean);
    if (sumLengths[item] > 0) rowOf(vectors, width, keys.push(item) - 1).set(mean);
  }
  const filled = vectors.subarray(0, keys.length * width);
  return { name: ENCODED_SPACE, metric: "cosine", dimensions: width, keys: Int32Array.from(keys), vectors: filled };
}

function* itemRows(items: EncodedItems): Iterable<[number, EncodedItem]> {
  for (let item = 0; item < items.sumLengths.length; item++) {
    if (items.starts[item] < items.starts[item + 1]) yield [item, encodedItemAt(items, item)];
  }
}

export async function encodeCorpus(corpus: Corpus, options: EncoderOptions): Promise<EncodedCorpus> {
  // A server may start in another folder.
  const name = existsSync(options.name) ? resolve(options.name) : options.name;
  options.progress?.(`Loading the encoder ${name}`);
  const model = await openModel(name, options.threads);
  const fingerprint = await fingerprintOf(model);
  const cache = new VectorCache(model, fingerprint);
  if (options.previous) await cache.adopt(options.previous);

  const items = await encodeTexts(corpus, cache, fingerprint.length, options);
  return {
    items,
    encode: async (text) => toUnit((await cache.vectorOf(text)).bytes),
    counts: cache.counts,
    tables: () => ({
      ...ENCODER.fill([[SINGLE_ROW, { name, fingerprint }]]),
      ...ENCODED_ITEMS.fill(itemRows(items)),
      ...ENCODER_CACHE.fill(cache.rows()),
    }),
    spaces: [meanSpace(items)].filter(({ keys }) => keys.length > 0),
  };
}
