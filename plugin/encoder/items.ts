// The items' vectors when serving. An item whose text a live write has changed is encoded at its first use.

import type { View } from "../live/view.js";
import type { ItemSet } from "../numeric/item-set.js";
import type { StoredItem } from "../stores/contract/store.js";
import { type Encoder, loadEncoder } from "./encoder.js";
import {
  type EncodedItem,
  encoderFeatures,
  meanOf,
  ownText,
  packTexts,
  quantiseUnit,
  TEXT_KIND,
  unpackTexts,
} from "./features.js";
import { ENCODED_ITEMS, ENCODED_SPACE } from "./tables.js";

/** After a bulk write, one search for neighbours encodes this many of the changed items, and leaves the rest to the next. */
const ENCODED_AT_ONCE = 32;

interface NearestRules {
  count: number;
  allowed: ItemSet;
}
interface Near {
  item: number;
  /** A cosine. */
  score: number;
}

const encodedLive = new WeakMap<StoredItem, EncodedItem>();

async function withOwnText({ generation }: View, record: StoredItem, stored?: EncodedItem): Promise<EncodedItem> {
  const texts = stored ? unpackTexts(stored).filter(({ kind }) => kind !== TEXT_KIND.own) : [];
  const text = ownText(record, generation.manifest.publicAttributes);
  const { encode } = (await loadEncoder(generation)) as Encoder;
  if (text) texts.unshift({ ...quantiseUnit(await encode(text)), kind: TEXT_KIND.own, source: -1 });
  const item = packTexts(texts);
  encodedLive.set(record, item);
  return item;
}

/** For a generation with an encoder. An item without text is undefined. */
export async function encodedItems(view: View, items: ArrayLike<number>): Promise<(EncodedItem | undefined)[]> {
  const found = await view.generation.read(ENCODED_ITEMS, items);
  for (let index = 0; index < items.length; index++) {
    const record = view.catalogue.rewritten.get(items[index]);
    if (record) found[index] = encodedLive.get(record) ?? (await withOwnText(view, record, found[index]));
  }
  return found;
}

/** The allowed items whose mean vector is nearest, live ones included. */
export async function nearestEncoded(view: View, vector: Float32Array, rules: NearestRules): Promise<Near[]> {
  const { rewritten } = view.catalogue;
  const live = [...rewritten].filter(([item]) => rules.allowed.has(item));
  const allowed = live.length > 0 ? rules.allowed.copy() : rules.allowed;
  const waiting = live.filter(([, record]) => !encodedLive.has(record)).map(([item]) => item);
  await encodedItems(view, waiting.slice(0, ENCODED_AT_ONCE));

  const near: Near[] = [];
  for (const [item, record] of live) {
    const encoded = encodedLive.get(record);
    if (!encoded) continue;
    allowed.set(item, false);
    if (encoded.kinds.length > 0) near.push({ item, score: encoderFeatures(vector, encoded)[0] });
  }
  const stored = await view.generation.snapshot.nearest({ space: ENCODED_SPACE, vector, count: rules.count, allowed });
  for (const { key, distance } of stored) near.push({ item: key, score: 1 - distance });
  return near.sort((a, b) => b.score - a.score || a.item - b.item).slice(0, rules.count);
}

/** The other items nearest to one, which may be new. Undefined without an encoder, or if the item has no text. */
export async function encodedNeighbours(view: View, item: number, rules: NearestRules): Promise<Near[] | undefined> {
  if (!(await loadEncoder(view.generation))) return undefined;
  const [encoded] = await encodedItems(view, [item]);
  if (!encoded?.kinds.length) return undefined;
  const { mean } = meanOf(unpackTexts(encoded));
  const near = await nearestEncoded(view, mean, { ...rules, count: rules.count + 1 });
  return near.filter((other) => other.item !== item).slice(0, rules.count);
}
