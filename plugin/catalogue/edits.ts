import type { ItemChange } from "../journal/changes.js";
import type { CatalogueItem } from "./tables.js";

/** Whether an attribute is the field `name` or is nested in it. */
export function isWithin(attribute: string, name: string): boolean {
  return attribute === name || attribute.startsWith(`${name}.`);
}

/** The item after a live change. */
export function edit(item: CatalogueItem, change: ItemChange): CatalogueItem {
  switch (change.kind) {
    case "presence":
      return { ...item, deleted: change.deleted };
    case "added":
      return { ...item, inCatalogue: true };
    case "hidden":
      return { ...item, hidden: change.hidden };
    case "text":
      return { ...item, [change.name]: change.text };
    case "attribute": {
      const others = Object.entries(item.attributes).filter(([name]) => !isWithin(name, change.name));
      return { ...item, attributes: { ...Object.fromEntries(others), ...change.attributes } };
    }
  }
}
