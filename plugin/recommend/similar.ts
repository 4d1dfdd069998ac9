import type { Call, Result } from "../api/operations.js";
import { scored } from "../catalogue/items.js";
import { RevectorError } from "../common/errors.js";
import { ITEM_VECTORS, nearestItems, OVERALL, spaceOf } from "../domains/spaces.js";
import type { View } from "../live/view.js";
import { ownTexts } from "../search/fields.js";
import { readQuery } from "../search/look-up.js";
import { projectQuery } from "../search/query.js";

async function vectorOf(view: View, item: number, space: number): Promise<Float32Array | undefined> {
  const { generation, catalogue } = view;
  const [stored] = await generation.read(ITEM_VECTORS, [item]);
  const trained = stored?.find((each) => each.space === space)?.vector;
  const rewritten = catalogue.rewritten.get(item);
  if (trained || !rewritten) return trained;
  // An item that came after the reindex stands where its words do.
  const { domains, publicAttributes } = generation.manifest;
  if (space !== OVERALL && domains[space].name !== "description") return undefined;
  const text = space === OVERALL ? ownTexts(rewritten, publicAttributes).join("\n") : (rewritten.description ?? "");
  return projectQuery(await readQuery(view, text), space);
}

export async function similar(view: View, call: Call<"similar">): Promise<Result<"similar">> {
  const { catalogue, generation } = view;
  const space = spaceOf(generation.manifest, call.domain);
  const item = catalogue.numberOf(call.item);
  if (item < 0) throw new RevectorError("not-found", `There is no item ${JSON.stringify(call.item)}.`);
  const [vector, allowed] = await Promise.all([vectorOf(view, item, space), catalogue.allowed(call)]);
  if (!vector) {
    const where = space === OVERALL ? "" : " in this domain";
    return { items: [], note: `The item has no text${where} by which to compare it.` };
  }
  const near = await nearestItems(view, space, vector, { count: call.limit + 1, allowed });
  const hits = near.filter((hit) => hit.item !== item).slice(0, call.limit);
  if (hits.length === 0) return { items: [], note: "No other item with text passes the rules." };
  const shown = await catalogue.show(hits.map((hit) => hit.item));
  return { items: hits.map(({ score }, index) => scored(shown[index], score)) };
}
