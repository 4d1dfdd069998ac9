import { ModelTable } from "../generation/model-table.js";
import { Table } from "../generation/table.js";
import { type EncodedItem, packTexts, TEXT_KIND, unpackTexts } from "./features.js";

interface StoredEncoder {
  /** A model's name, or an absolute path. */
  name: string;
  fingerprint: Float32Array;
  /** What the shop's texts have in common, which is taken out of every vector. */
  directions: Float32Array[];
}

/** One row, in a generation that has an encoder. */
export const ENCODER = new ModelTable<StoredEncoder>("encoder", "no user data");

/** By item number. */
export const ENCODED_ITEMS = new Table<EncodedItem>("encoded-items", (item, _, { reviews }) => {
  const kept = unpackTexts(item).filter(({ kind, source }) => kind !== TEXT_KIND.review || !reviews.has(source));
  return kept.length === item.kinds.length ? item : packTexts(kept);
});

/**
 * Every vector that a reindex needed, by the hash of its text, for the next reindex to use again. It does not say whose
 * a text is, so an erasure drops it all.
 */
export const ENCODER_CACHE = new ModelTable<{ hashes: string[]; bytes: Int8Array }>("encoder-cache", () => undefined);

/** The space of the items' mean vectors. */
export const ENCODED_SPACE = "items-encoded";
