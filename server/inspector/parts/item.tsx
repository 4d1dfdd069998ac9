import type { ComponentChildren, VNode } from "preact";
import type { Item } from "../api.js";
import { nameOf } from "../format.js";
import { linkTo } from "../place.js";

const LONGEST_FACT = 40;

/** The public attributes that are short enough to read at a glance, which leaves out URLs. */
export function Facts({ item }: { item: Item }): VNode {
  const facts = Object.entries(item.attributes ?? {})
    .map(([name, value]) => (typeof value === "string" || Array.isArray(value) ? [value].flat() : [`${name} ${value}`]))
    .flatMap((values) => values.slice(0, 3))
    .filter((fact) => `${fact}`.length <= LONGEST_FACT);
  return <span class="facts">{[...new Set(facts)].join(" · ")}</span>;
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

/** One place of a ranked list, linked to the item's neighbours. */
export function ResultRow({ item, children }: { item: Item; children?: ComponentChildren }): VNode {
  return (
    <li class="hit">
      <div>
        <a href={linkTo({ item: item.id }, "neighbours")}>{nameOf(item)}</a>
        <Facts item={item} />
        {children}
      </div>
    </li>
  );
}
