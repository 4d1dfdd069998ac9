import { type Hit, ITEM_VECTORS, nearestItems, OVERALL } from "../domains/spaces.js";
import { encodedNeighbours } from "../encoder/items.js";
import type { View } from "../live/view.js";
import type { ItemSet } from "../numeric/item-set.js";
import { ownTexts } from "../search/fields.js";
import { textVector } from "../search/stored-index.js";

/** The stored vectors of these items in one space. */
export async function storedVectors(
  { generation }: View,
  items: ArrayLike<number>,
  space: number,
): Promise<(Float32Array | undefined)[]> {
  const rows = await generation.read(ITEM_VECTORS, items);
  return rows.map((row) => row?.find((each) => each.space === space)?.vector);
}

/** An item that came after the reindex stands where its words do. */
async function liveVector(view: View, item: number, space: number): Promise<Float32Array | undefined> {
  const rewritten = view.catalogue.rewritten.get(item);
  const { domains, publicAttributes } = view.generation.manifest;
  if (!rewritten || (space !== OVERALL && domains[space].name !== "description")) return undefined;
  const text = space === OVERALL ? ownTexts(rewritten, publicAttributes).join("\n") : (rewritten.description ?? "");
  return textVector(view, text, space);
}

/** The other items whose text is nearest to this one's, by cosine. Undefined if it has no text in that space. */
export async function nearestByText(
  view: View,
  item: number,
  rules: { count: number; allowed: ItemSet },
  space = OVERALL,
): Promise<Hit[] | undefined> {
  const [stored] = await storedVectors(view, [item], space);
  const encoded = !stored && space === OVERALL ? await encodedNeighbours(view, item, rules) : undefined;
  if (encoded) return encoded;
  const vector = stored ?? (await liveVector(view, item, space));
  if (!vector) return undefined;
  const near = await nearestItems(view, space, vector, { ...rules, count: rules.count + 1 });
  return near.filter((hit) => hit.item !== item).slice(0, rules.count);
}
