import { isPublicAttribute } from "../rows/attributes.js";
import type { StoredItem } from "../stores/contract/store.js";

/** A field is where a word stands. These come first, then the user's other domains, largest first. */
export const TEXT_FIELDS = ["title", "attributes", "description", "review", "request"];
export const [TITLE, ATTRIBUTES, DESCRIPTION, REVIEW, REQUEST] = TEXT_FIELDS.keys();
/** How many fields get weights of their own. Later ones share the last. */
export const SLOTS = 10;

export function slotOf(field: number): number {
  return Math.min(field, SLOTS - 1);
}

const LINK_NAME = /url|image|photo|picture|thumbnail|(^|[\W_])(img|link|src|href)s?$/i;
const LINK = /^(https?:|data:|\/\/|www\.)|\.(jpe?g|png|gif|webp|avif|svg)(\?|$)/i;

/** The public attributes that say something about an item, as opposed to pointing at it. */
export function searchableAttributes(
  { attributes }: StoredItem,
  publicAttributes: readonly string[],
): [name: string, value: string | number | boolean][] {
  return Object.entries(attributes)
    .filter(([name]) => isPublicAttribute(name, publicAttributes) && !LINK_NAME.test(name))
    .flatMap(([name, values]) => [values].flat().map((value): [string, typeof value] => [name, value]))
    .filter(([, value]) => typeof value !== "string" || !LINK.test(value));
}

/** The searchable text of an item's own row, by field. A flag that is set reads as its name. */
export function ownTexts(item: StoredItem, publicAttributes: readonly string[]): string[] {
  const attributes = searchableAttributes(item, publicAttributes)
    .filter(([, value]) => value !== false)
    .map(([name, value]) => (value === true ? name : value));
  return [item.title ?? "", attributes.join("\n"), item.description ?? ""];
}
