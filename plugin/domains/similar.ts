import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import { scored } from "../catalogue/scored.js";
import { RevectorError } from "../errors.js";
import { ownTexts } from "../search/fields.js";
import { readQuery } from "../search/look-up.js";
import { projectQuery } from "../search/query.js";
import type { View } from "../view.js";
import { ITEM_VECTORS, OVERALL, spaceOf } from "./model.js";
import { nearestItems } from "./nearest.js";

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

export async function similar(view: View, request: Request<"similar">): Promise<Result<"similar">> {
  const { catalogue, generation } = view;
  const space = spaceOf(generation.manifest, request.domain);
  const item = catalogue.numberOf(request.item);
  if (item < 0) throw new RevectorError("not-found", `There is no item ${JSON.stringify(request.item)}.`);
  const [vector, allowed] = await Promise.all([vectorOf(view, item, space), catalogue.allowed(request)]);
  if (!vector) {
    const where = space === OVERALL ? "" : " in this domain";
    return { items: [], note: `The item has no text${where} by which to compare it.` };
  }
  const near = await nearestItems(view, space, vector, { count: request.limit + 1, allowed });
  const hits = near.filter((hit) => hit.item !== item).slice(0, request.limit);
  if (hits.length === 0) return { items: [], note: "No other item with text passes the rules." };
  const shown = await catalogue.show(hits.map((hit) => hit.item));
  return { items: hits.map(({ score }, place) => scored(shown[place], score)) };
}
