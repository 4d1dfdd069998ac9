import { isPublicAttribute, isSearchedAttribute } from "../rows/attributes.js";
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

type Attribute = [name: string, value: string | number | boolean];

/** The values of those attributes that say something about an item, as opposed to pointing at it. */
function describingAttributes({ attributes }: StoredItem, isWanted: (name: string) => boolean): Attribute[] {
  return Object.entries(attributes)
    .filter(([name]) => isWanted(name) && !LINK_NAME.test(name))
    .flatMap(([name, values]) => [values].flat().map((value): [string, typeof value] => [name, value]))
    .filter(([, value]) => typeof value !== "string" || !LINK.test(value));
}

export function shownAttributes(item: StoredItem, publicAttributes: readonly string[]): Attribute[] {
  return describingAttributes(item, (name) => isPublicAttribute(name, publicAttributes));
}

/** A flag that is set reads as its name. */
export function attributeText([name, value]: Attribute): string {
  return typeof value === "boolean" ? (value ? name : "") : `${value}`;
}

/** The field of each of `ownTexts`. The last text is of the attributes that match but are never shown, such as tags. */
export const OWN_FIELDS = [TITLE, ATTRIBUTES, DESCRIPTION, ATTRIBUTES];
export const UNSHOWN_TEXT = OWN_FIELDS.length - 1;

/** The searchable text of an item's own row. */
export function ownTexts(item: StoredItem, publicAttributes: readonly string[]): string[] {
  const unshown = describingAttributes(
    item,
    (name) => isSearchedAttribute(name, publicAttributes) && !isPublicAttribute(name, publicAttributes),
  );
  const textOf = (attributes: Attribute[]): string => attributes.map(attributeText).join("\n");
  return [item.title ?? "", textOf(shownAttributes(item, publicAttributes)), item.description ?? "", textOf(unshown)];
}
