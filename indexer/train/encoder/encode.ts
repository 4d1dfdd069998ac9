// Encodes a corpus with the optional sentence encoder. The vectors become a table by item, a space of the items'
// means, and a cache for the next reindex.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type EncodedItem, TEXT_KIND, withoutDirections } from "../../../plugin/encoder/features.js";
import { fingerprintOf, openModel } from "../../../plugin/encoder/model.js";
import { ENCODED_ITEMS, ENCODER, ENCODER_CACHE } from "../../../plugin/encoder/tables.js";
import type { GenerationDraft, Snapshot, Space } from "../../../plugin/stores/contract/store.js";
import type { Corpus } from "../../corpus/corpus.js";
import { sharedArray } from "../../numeric/shared-arrays.js";
import { VectorCache } from "./cache.js";
import { queryTexts, textsByItem, textToEncode } from "./texts.js";
import { type EncodedItems, encodedItemAt, meanSpace, removeCommonDirections } from "./vectors.js";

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
    sumLengths: sharedArray(Float32Array, 2 * byItem.length),
    requestTexts: sharedArray(Int32Array, corpus.documents.count).fill(-1),
  };
  for (const [item, { length }] of byItem.entries()) items.starts[item + 1] = items.starts[item] + length;
  for (const [index, text] of texts.entries()) {
    signal?.throwIfAborted();
    if (index % TEXTS_PER_REPORT === 0) progress?.(`Encoding texts: ${index} of ${texts.length}`);
    items.bytes.set(await cache.vectorOf(textToEncode(corpus, text)), index * width);
    items.kinds[index] = text.kind;
    items.sources[index] = text.source;
    if (text.kind === TEXT_KIND.request) items.requestTexts[text.source] = index;
  }
  return items;
}

function* itemRows(items: EncodedItems): Iterable<[number, EncodedItem]> {
  for (let item = 0; item < items.starts.length - 1; item++) {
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
  const directions = removeCommonDirections(items);
  return {
    items,
    encode: async (text) => withoutDirections(new Float32Array(await cache.vectorOf(text)), directions),
    counts: cache.counts,
    tables: () => ({
      ...ENCODER.single({ name, fingerprint, directions }),
      ...ENCODED_ITEMS.fill(itemRows(items)),
      ...ENCODER_CACHE.fill(cache.rows()),
    }),
    spaces: [meanSpace(items)].filter(({ keys }) => keys.length > 0),
  };
}
