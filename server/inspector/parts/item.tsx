import type { ComponentChildren, VNode } from "preact";
import type { Attribute } from "../../../plugin/api/attributes.js";
import type { Item } from "../api.js";
import { nameOf } from "../format.js";
import { linkTo } from "../navigation.js";
import { Rating } from "./rating.js";
import { useChoice } from "./shop.js";
import { Marked } from "./text.js";

/** Of an attribute that holds a list. Some exports put whole sentences there. */
const LISTED = { values: 2, length: 40 };

/** Whether an attribute holds the address of a page or a picture, which says nothing at a glance. */
function isLink(attribute: string): boolean {
  return /url|link|image|thumbnail/i.test(attribute);
}

/** Whether to offer an attribute as a facet, a sort order or the default of a rule. */
export function isBrowsable(attribute: Attribute): boolean {
  return attribute.public && !isLink(attribute.name);
}

/** The public attributes, then the id, which tells items of one title apart. */
export function Facts({ item }: { item: Item }): VNode {
  const facts = Object.entries(item.attributes ?? {})
    .filter(([name]) => !isLink(name))
    .flatMap(([name, held]) => {
      const values = Array.isArray(held)
        ? held.slice(0, LISTED.values).filter((value) => `${value}`.length <= LISTED.length)
        : [held];
      return values.map((value) => (typeof value === "string" ? value : `${name} ${value}`));
    });
  const shown = [...new Set(item.title ? [...facts, item.id] : facts)];
  return (
    <span class="facts">{shown.flatMap((fact, index) => [index > 0 && " · ", <span key={fact}>{fact}</span>])}</span>
  );
}

/** Stands in for a picture, which the page may not fetch. Items of one category share a colour. */
export function Tile({ item }: { item: Item }): VNode {
  const group = `${item.attributes?.category ?? item.attributes?.genre ?? item.id}`;
  const hue = [...group].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  const words = nameOf(item).match(/[\p{L}\p{N}]+/gu) ?? [];
  const ends = words.length > 1 ? [words[0], words.at(-1)] : words;
  return (
    <span class="tile" style={{ "--hue": hue }} aria-hidden="true">
      {item.title ? ends.map((word) => [...`${word}`][0]).join("") : [...item.id].slice(-2).join("")}
    </span>
  );
}

interface ItemRowProps {
  item: Item & { rating?: number };
  /** What to highlight in the title. */
  offsets?: [number, number][];
  children?: ComponentChildren;
}

/** A row of any list of items. It opens the item's panel. */
export function ItemRow({ item, offsets, children }: ItemRowProps): VNode {
  return (
    <li aria-current={useChoice("item") === item.id}>
      <Tile item={item} />
      <div>
        <header>
          <a href={linkTo({ item: item.id })}>
            <Marked text={nameOf(item)} offsets={offsets} />
          </a>
          {item.rating !== undefined && (
            <span title="Predicted rating">
              <Rating rating={item.rating} />
            </span>
          )}
        </header>
        <Facts item={item} />
        {children}
      </div>
    </li>
  );
}
