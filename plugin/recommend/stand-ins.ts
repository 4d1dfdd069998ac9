// An item that came after the reindex has no links. Until the next one, the known items that a search for its own
// words finds stand in for it.

import type { View } from "../live/view.js";
import { ItemSet } from "../numeric/item-set.js";
import { ownTexts } from "../search/fields.js";
import { rank } from "../search/rank.js";
import { queryOf } from "../search/search-index.js";
import { StoredIndex } from "../search/stored-index.js";
import { MOST_SEEDS, type SeedItem } from "./seeds.js";

const STAND_INS = 3;
/** Each costs a search, so only this many of a call's new items get stand-ins. */
const MOST_NEW_ITEMS = 4;
/** Of the item's title, attributes and description, in that order. */
const QUERY_LENGTH = 200;

async function standInsOf(view: View, item: number, allowed: ItemSet): Promise<number[]> {
  const record = view.catalogue.rewritten.get(item);
  const text = record ? ownTexts(record, view.generation.manifest.publicAttributes).join(" ").trim() : "";
  if (!text) return [];
  const index = await StoredIndex.of(view);
  // The space marks the last word as finished.
  const query = await queryOf(index, `${text.slice(0, QUERY_LENGTH)} `);
  const { hits } = await rank(index, { query, allowed, wanted: STAND_INS });
  return hits.slice(0, STAND_INS).map((hit) => hit.item);
}

/** Replaces each seed item from `itemCount` on, which the model does not know. */
export async function withStandIns(view: View, seeds: SeedItem[], itemCount: number): Promise<SeedItem[]> {
  const known = ItemSet.all(itemCount).copy(view.catalogue.size).intersect(view.catalogue.listed);
  const newItems = [...new Set(seeds.map(({ item }) => item))].filter((item) => item >= itemCount);
  const found = await Promise.all(newItems.slice(0, MOST_NEW_ITEMS).map((item) => standInsOf(view, item, known)));
  return seeds
    .flatMap((seed) => {
      if (seed.item < itemCount) return seed;
      const standIns = found[newItems.indexOf(seed.item)] ?? [];
      return standIns.map((item) => ({ ...seed, item, standsFor: seed.item, weight: seed.weight / STAND_INS }));
    })
    .slice(0, MOST_SEEDS);
}
