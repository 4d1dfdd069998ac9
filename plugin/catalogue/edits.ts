import type { ItemChange, Recorded } from "../journal/changes.js";
import type { CatalogueItem } from "./tables.js";

/**
 * The item after a live change. `savedAt` is when the catalogue was saved, if there is one: it overrules older
 * changes to the items that it holds (`held`), except `hidden` and a deletion.
 */
export function edit(
  item: CatalogueItem,
  change: Recorded<ItemChange>,
  { savedAt = Number.NEGATIVE_INFINITY, held }: { savedAt?: number; held: boolean },
): CatalogueItem {
  const isNewer = change.at > savedAt;
  switch (change.kind) {
    case "presence":
      return { ...item, deleted: change.deleted, inCatalogue: item.inCatalogue || (isNewer && !change.deleted) };
    case "added":
      return { ...item, inCatalogue: item.inCatalogue || change.added };
    case "hidden":
      return change.hidden === undefined && held && !isNewer ? item : { ...item, hidden: change.hidden };
    case "text":
      return held && !isNewer ? item : { ...item, [change.name]: change.text };
    case "attribute": {
      if (held && !isNewer) return item;
      const isKept = ([name]: [string, unknown]): boolean =>
        name !== change.name && !name.startsWith(`${change.name}.`);
      const kept = Object.fromEntries(Object.entries(item.attributes).filter(isKept));
      return { ...item, attributes: { ...kept, ...change.attributes } };
    }
  }
}
