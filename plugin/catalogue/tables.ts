import { Table } from "../generation/tables.js";
import type { AttributeValue, StoredItem } from "../stores/store.js";

export interface Listing {
  /** False for an item that a given catalogue lacks: it teaches the models, but is in no list. */
  inCatalogue: boolean;
  hidden?: boolean;
  deleted?: boolean;
}
export type CatalogueItem = StoredItem & Listing;

const [IN_CATALOGUE, HIDDEN, DELETED] = [1, 2, 4];
export const LISTED = IN_CATALOGUE;

export function toState({ inCatalogue, hidden, deleted }: Listing): number {
  return (inCatalogue ? IN_CATALOGUE : 0) | (hidden ? HIDDEN : 0) | (deleted ? DELETED : 0);
}

export function toListing(state: number): Listing {
  return { inCatalogue: (state & IN_CATALOGUE) > 0, hidden: (state & HIDDEN) > 0, deleted: isDeleted(state) };
}

export function isDeleted(state: number): boolean {
  return (state & DELETED) > 0;
}

/** One row, with an entry for each item number. */
export const ITEM_IDS = new Table<{ ids: string[]; states: Uint8Array }>("item-ids");

/** Item `items[n]`, in ascending order, has the value `values[codes[n]]`. */
export interface AttributeColumn {
  values: AttributeValue[];
  items: Int32Array;
  codes: Int32Array;
}

/** By attribute name. */
export const ATTRIBUTES = new Table<AttributeColumn>("attributes");

export function attributeValues({ attributes }: StoredItem, name: string): AttributeValue[] {
  return Object.hasOwn(attributes, name) ? [attributes[name]].flat() : [];
}
