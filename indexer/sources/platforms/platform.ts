// What a platform can declare about its catalogue and review exports, beyond how they are recognised.

import type { Attributes, AttributeValue } from "../../../plugin/rows/attributes.js";
import type { Platform } from "../columns/fields.js";
import type { Fields } from "../formats/row.js";

export type ItemField = "id" | "title" | "description" | "hidden" | "published" | "parent" | "aliases";
export type ReviewField = "user" | "item" | "rating" | "title" | "text" | "time" | "id" | "status";

/** A cell of the current row by its column's usual name, as text. "" where it is empty or there is no such column. */
export type Cell = (column: string) => string;

/** Where a catalogue row stands in the shop. */
export interface Listing {
  /** It is not for sale. */
  hidden?: boolean;
  /** It has no page of its own: a variant of the product that names it among its `children`, or else hidden. */
  needsParent?: boolean;
  /** It is a variant of the product with this id or key. "" for a variant whose product is gone. */
  parent?: string;
  /** What its variants may call it, besides its id. */
  keys?: string[];
  /** The ids of its variants. */
  children?: string[];
}

/** Gives a product's value of an attribute, from its own values and those of its variants, which are not empty. */
type Merge = (ofVariants: AttributeValue[], own: AttributeValue[]) => AttributeValue[];

export const distinct: Merge = (ofVariants) => [...new Set(ofVariants)];
export const first: Merge = (ofVariants) => ofVariants.slice(0, 1);
export const total: Merge = (ofVariants, own) => {
  const counts = [...own, ...ofVariants].filter((value) => typeof value === "number");
  return counts.length > 0 ? [counts.reduce((sum, count) => sum + count)] : own;
};

/** The values that stand in the first of these groups to have any. */
export function best(...groups: AttributeValue[][]): Merge {
  return (ofVariants, own) =>
    groups.map((group) => group.filter((value) => ofVariants.includes(value))).find(({ length }) => length > 0) ??
    distinct(ofVariants, own);
}

/** An override's filled cells replace those of the base row. A fallback serves only where there is neither. */
export type Layer = "base" | "override" | "fallback";

export interface CataloguePlatform extends Platform<ItemField> {
  /** Undoes the exporter's escapes in one cell. */
  unescape?(text: string, column: string): string;
  listing?(cell: Cell): Listing;
  /** For a platform that spreads a product over several rows with its id. */
  layer?(cell: Cell): Layer;
  /** Values for attributes, in place of the cells of these names. */
  attributes?(cell: Cell): Fields;
  /** Attributes to show and search, beside the usual ones. */
  public?: string[];
  /** Further rows with a product's id are its variants. */
  repeatsAreVariants?: boolean;
  /** Every row is for sale itself, so a `parent` is made from its variants, even where one of them has its id. */
  parentsAreImplied?: boolean;
  /** By plain name, the attributes that a product takes from its variants. "*" stands for all others. */
  merges?: Record<string, Merge>;
  /** Further attributes, made from those that a product has once its variants are merged. */
  derived?(attributes: Attributes): Attributes;
}

/** What a row of a review export is, if no published review of an item. The last two teach, but are not quoted. */
export type RowKind =
  "not published" | "reply to a review" | "about the shop" | "not a review" | "not curated" | "perhaps a reply";

export interface ReviewPlatform extends Platform<ReviewField> {
  /** Asked first. The usual status columns are checked as well, but for those in `ownStatuses`. */
  kindOf?(cell: Cell): RowKind | undefined;
  ownStatuses?: string[];
  /** It writes the user 0 for a guest. */
  zeroIsGuest?: boolean;
  /** It writes the rating 0 for none. */
  zeroIsUnrated?: boolean;
  /** Its review text is HTML. */
  isHtml?: boolean;
}
