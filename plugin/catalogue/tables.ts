import type { Generation } from "../generation/generation.js";
import { ModelTable } from "../generation/model-table.js";
import { Table } from "../generation/table.js";
import type { AttributeValue } from "../rows/attributes.js";
import { plainName } from "../rows/values.js";
import type { StoredItem } from "../stores/contract/store.js";

interface ListingState {
  /** False for an item that a given catalogue lacks: it teaches the models, but is in no list. */
  inCatalogue: boolean;
  hidden?: boolean;
  deleted?: boolean;
}
export type CatalogueItem = StoredItem & ListingState;

const [IN_CATALOGUE, HIDDEN, DELETED] = [1, 2, 4];
export const LISTED = IN_CATALOGUE;

export function toState({ inCatalogue, hidden, deleted }: ListingState): number {
  return (inCatalogue ? IN_CATALOGUE : 0) | (hidden ? HIDDEN : 0) | (deleted ? DELETED : 0);
}

export function toListing(state: number): ListingState {
  return { inCatalogue: (state & IN_CATALOGUE) > 0, hidden: (state & HIDDEN) > 0, deleted: isDeleted(state) };
}

export function isDeleted(state: number): boolean {
  return (state & DELETED) > 0;
}

interface ItemIds {
  /** By item number. */
  ids: string[];
  states: Uint8Array;
  /** `aliases[n]`, such as a variant's SKU, is another name of the item `aliasItems[n]`. */
  aliases: string[];
  aliasItems: Int32Array;
}

/** One row. */
export const ITEM_IDS = new ModelTable<ItemIds>("item-ids", "no user data");

/** A dictionary-encoded attribute: item `items[n]` has the value `values[codes[n]]`. The items and the values' keys ascend. */
export interface AttributeColumn {
  values: AttributeValue[];
  items: Int32Array;
  codes: Int32Array;
}

/** By attribute name. */
export const ATTRIBUTES = new Table<AttributeColumn>("attributes", "no user data");

/** An item's values of an attribute. The title counts as one, so that items can be sorted by it. */
export function attributeValues({ title, attributes }: StoredItem, name: string): AttributeValue[] {
  if (!Object.hasOwn(attributes, name)) return name === "title" && title ? [title] : [];
  const held = attributes[name];
  return Array.isArray(held) ? held : [held];
}

async function loadNames(generation: Generation): Promise<{ exact: Set<string>; plain: Map<string, string> }> {
  const exact = new Set<string>();
  for await (const [name] of generation.snapshot.scanRows(ATTRIBUTES.name)) exact.add(name);
  return { exact, plain: new Map([...exact].map((name) => [plainName(name), name])) };
}

/** Gives the generation's own spelling of an attribute: "In Stock" for `in_stock`. An unknown name stays as it is. */
export async function spelling(generation: Generation): Promise<(name: string) => string> {
  const { exact, plain } = await generation.once(loadNames);
  return (name) => (exact.has(name) || !plainName(name) ? name : (plain.get(plainName(name)) ?? name));
}
