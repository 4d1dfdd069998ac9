// Turns one row of a catalogue into an item, with what its platform says of it: hidden, a variant, or a parent.

import type { CatalogueItem } from "../../../plugin/catalogue/tables.js";
import { LIMITS } from "../../../plugin/common/limits.js";
import { type Attributes, type AttributeValue, toAttributes } from "../../../plugin/rows/attributes.js";
import { plainText } from "../../../plugin/rows/markup.js";
import { fromLiteral, plainName, toFlag } from "../../../plugin/rows/values.js";
import { BadCell, detached, single, toId, toText } from "../columns/cells.js";
import type { RowCounter } from "../columns/report.js";
import { cellText, valueAt } from "../columns/source-columns.js";
import type { Fields } from "../formats/row.js";
import type { Cell, Listing } from "../platforms/platform.js";
import type { ItemMapping } from "./schema.js";

/** Columns whose values name a product or one of its variants. */
const CODE_COLUMNS = `id sku handle url_handle product_id barcode barcodes gtin ean upc isbn gtin_upc_ean_or_isbn
  variant_id variant_sku variant_barcode variant_barcodes variants.id variants.sku variants.barcode variations`.split(
  /\s+/,
);
const SKU_COLUMNS = CODE_COLUMNS.filter((name) => name.endsWith("sku"));
const WITHDRAWN = /^(?:draft|archived|unlisted|private|trash|deleted|disabled|inactive|unpublished|hidden)$/i;
const BARCODES = /^\d{8,14}(?:[;,] ?\d{8,14})+$/;
/** Fields that are no attributes. */
const OWN_FIELDS = ["id", "title", "description", "hidden", "aliases"] as const;

export interface CatalogueSource {
  mapping: ItemMapping;
  counter: RowCounter;
  isPublic(attribute: string): boolean;
}

export interface ProductRow extends Listing {
  item: CatalogueItem;
  /** Its ids, SKUs and barcodes. */
  codes: string[];
  skus: string[];
  variants: ProductRow[];
  source: CatalogueSource;
}

/** A row's cells by the usual names of their columns. `--column` can name the columns of two of them. */
export function cellsOf(fields: Fields, mapping: ItemMapping): Cell {
  return (name) =>
    cellText(name === "published" || name === "parent" ? mapping.value(fields, name) : mapping.cell(fields, name));
}

export function unescaped(fields: Fields, { platform, columns, source }: ItemMapping): Fields {
  if (!platform?.unescape) return fields;
  const plain = { ...fields };
  for (const [column, cell] of Object.entries(fields)) {
    const name = column === columns.description ? "description" : (source.usualNames.get(column) ?? column);
    if (typeof cell === "string") plain[column] = platform.unescape(cell, name);
  }
  return plain;
}

function listingOf(fields: Fields, mapping: ItemMapping): Listing {
  const cell = cellsOf(fields, mapping);
  const listing = { parent: cell("parent") || undefined, ...mapping.platform?.listing?.(cell) };
  const isWithdrawn =
    WITHDRAWN.test(cell("status")) || toFlag(cell("published")) === false || cell("published") === "-1";
  const hidden = toFlag(single(mapping.value(fields, "hidden"))) ?? (isWithdrawn || listing.hidden || undefined);
  return Object.assign(listing, { hidden });
}

function textOf(cell: unknown, field: string): string {
  const paragraphs = typeof cell === "string" && /^\[(?:["']|\]$)/.test(cell) ? fromLiteral(cell) : cell;
  return plainText(toText(paragraphs, field));
}

/** Shops fill the long description, the short one or both. */
function descriptionOf(fields: Fields, mapping: ItemMapping): string {
  const both = [mapping.find("description"), mapping.find("short_description")];
  const other = mapping.alternatives.description?.find((column) => both.includes(column));
  const main = textOf(mapping.value(fields, "description"), "description");
  const more = other === undefined ? "" : textOf(valueAt(fields, other), "description");
  return main.includes(more) ? main : `${main}\n${more}`.trim();
}

function codesIn(cells: unknown[]): string[] {
  const codes: string[] = [];
  for (const cell of cells) {
    for (const code of (Array.isArray(cell) ? cell : [cell]).map(cellText)) {
      if (code && code.length <= LIMITS.idLength) codes.push(...(BARCODES.test(code) ? code.split(/[;,] ?/) : [code]));
    }
  }
  return codes;
}

/** The cells that become attributes, under the platform's usual names. */
export function attributeCells(fields: Fields, mapping: ItemMapping): Fields {
  const { usualNames } = mapping.source;
  const mapped = ["_id", ...OWN_FIELDS.map((name) => mapping.columns[name])];
  const cells = Object.entries(fields).filter(([column, cell]) => cell !== "" && !mapped.includes(column));
  for (const [name, values] of Object.entries(mapping.platform?.attributes?.(cellsOf(fields, mapping)) ?? {})) {
    const column = mapping.find(name) ?? name;
    if (values && !mapped.includes(column)) cells.push([column, values]);
  }
  return Object.fromEntries(cells.map(([column, cell]) => [usualNames.get(column) ?? column, cell]));
}

/** An attribute's value, or "" where it is all markup. Amazon's 2018 catalogues hold style sheets as prices. */
function cleaned(name: string, value: AttributeValue, isPublic: boolean): AttributeValue {
  if (typeof value !== "string") return value;
  const text = isPublic ? plainText(value) : value;
  return name === "price" && /[<{]/.test(text) ? "" : detached(text);
}

function attributesOf(cells: Fields, { mapping, isPublic }: CatalogueSource): Attributes {
  const attributes = toAttributes(cells);
  for (const name of OWN_FIELDS) if (mapping.columns[name]?.includes(".")) delete attributes[mapping.columns[name]];
  for (const [name, value] of Object.entries(attributes)) {
    const values = (Array.isArray(value) ? value : [value])
      .map((one) => cleaned(name, one, isPublic(name)))
      .filter((one) => one !== "");
    if (values.length === 0) delete attributes[name];
    else attributes[name] = Array.isArray(value) ? values : values[0];
  }
  return attributes;
}

/** Only a variant may lack an id. */
export function toProductRow(fields: Fields, cells: Fields, source: CatalogueSource): ProductRow {
  const { mapping } = source;
  const listing = listingOf(fields, mapping);
  const id = detached(toId(mapping.value(fields, "id"), "id"));
  const title = detached(textOf(mapping.value(fields, "title"), "title"));
  const description = detached(descriptionOf(fields, mapping));
  if (!id && listing.parent === undefined) throw new BadCell("id", "is empty");
  const cellsIn = (columns: string[]): unknown[] =>
    columns.filter((name) => mapping.find(name)).map((name) => mapping.cell(fields, name));
  const item = {
    id,
    ...(title && { title }),
    ...(description && { description }),
    attributes: attributesOf(cells, source),
    inCatalogue: true,
  };
  return {
    item,
    codes: [...codesIn([mapping.value(fields, "aliases"), ...cellsIn(CODE_COLUMNS)]), id],
    skus: codesIn(cellsIn(SKU_COLUMNS)),
    variants: [],
    source,
    ...listing,
  };
}

/** Whether further rows with a product's id are its variants, and do not replace it. */
export function repeatsAreVariants({ platform, columns }: ItemMapping): boolean {
  return platform?.repeatsAreVariants ?? plainName(columns.id ?? "").endsWith("handle");
}
