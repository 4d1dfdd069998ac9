// Folds variants into their products, once every source has been read. A product takes its variants' prices and stock,
// and their ids, SKUs and barcodes become its aliases, so that a review or an order of a variant counts for it.

import type { CatalogueItem } from "../../../plugin/catalogue/tables.js";
import type { Attributes, AttributeValue } from "../../../plugin/rows/attributes.js";
import { plainName } from "../../../plugin/rows/values.js";
import { detached } from "../columns/cells.js";
import { distinct } from "../platforms/platform.js";
import type { ProductRow } from "./product-row.js";

export const VARIANT = "variant of a product";

/** The words of the first title that all the others have too: "Rain Coat" of "Rain Coat - S" and "Rain Coat - L". */
function sharedTitle(titles: string[]): string {
  const others = titles.map((title) => new Set(title.split(/[\s,]+/)));
  const words = titles[0].split(" ").filter((word) => others.every((set) => set.has(word.replace(/,$/, ""))));
  const shared = words.slice(0, words.findLastIndex((word) => /[\p{L}\p{N}]/u.test(word)) + 1);
  return shared.join(" ").replace(/,$/, "") || titles[0];
}

/** A product that the export shows only through its variants. */
function impliedProduct(id: string, variants: ProductRow[]): ProductRow {
  const shown = variants.filter(({ hidden }) => !hidden);
  const [{ item, source }] = shown.length > 0 ? shown : variants;
  const titles = variants.flatMap((variant) => variant.item.title ?? []);
  const title = titles.length > 0 ? sharedTitle(titles) : undefined;
  // One of the rows stands for the product, and so counts as kept.
  source.counter.drop(VARIANT, -1);
  return {
    item: { ...item, id: detached(id), title },
    hidden: shown.length === 0 || undefined,
    codes: [],
    variants,
    source,
  };
}

/** Gives each product its variants, and returns the products alone. */
function groupVariants(rows: ProductRow[]): ProductRow[] {
  const standalone = rows.filter(({ parent, item }) => parent === undefined || parent === item.id);
  const byId = new Map(standalone.map((row) => [row.item.id, row]));
  const byKey = new Map(standalone.flatMap((row) => (row.keys ?? []).map((key) => [key, row] as const)));
  const [folded, implied] = [new Set<ProductRow>(), new Map<string, ProductRow[]>()];

  for (const row of rows) {
    const { parent, source } = row;
    if (parent === undefined || parent === row.item.id) continue;
    const product = parent ? (byKey.get(parent) ?? byId.get(parent)) : undefined;
    const isImplied = !product && (source.mapping.platform?.parentsAreImplied ?? !source.mapping.platform);
    source.counter.drop(product || isImplied ? VARIANT : "variant without its product");
    if (isImplied && !implied.has(parent)) implied.set(parent, []);
    (product?.variants ?? implied.get(parent))?.push(row);
  }
  for (const row of standalone) {
    for (const id of row.children ?? []) {
      const child = byId.get(id);
      if (!child) row.codes.push(id);
      else if (child !== row) row.variants.push(child);
      if (child?.needsParent && child !== row) folded.add(child);
    }
  }
  for (const { source } of folded) source.counter.drop(VARIANT);
  return [
    ...standalone.filter((row) => !folded.has(row)),
    ...[...implied].map(([id, variants]) => impliedProduct(id, variants)),
  ];
}

function mergedAttributes({ item, variants, source }: ProductRow): Attributes {
  const { merges = { "*": distinct } } = source.mapping.platform ?? {};
  const values = new Map<string, AttributeValue[]>();
  const lists = new Set<string>();
  for (const variant of variants.filter(({ hidden }) => !hidden)) {
    for (const [name, value] of Object.entries(variant.item.attributes)) {
      const held = values.get(name) ?? [];
      for (const one of Array.isArray(value) ? value : [value]) held.push(one);
      values.set(name, held);
      if (Array.isArray(value)) lists.add(name);
    }
  }
  const attributes = new Map(Object.entries(item.attributes));
  for (const [name, ofVariants] of values) {
    const merge = Object.hasOwn(merges, plainName(name)) ? merges[plainName(name)] : merges["*"];
    const merged = merge?.(ofVariants, [attributes.get(name) ?? []].flat());
    if (merged?.length) attributes.set(name, merged.length > 1 || lists.has(name) ? merged : merged[0]);
  }
  return Object.fromEntries(attributes);
}

/** A product's codes, and those of its variants that are not sold on their own as well. */
function codesOf({ item, codes, variants }: ProductRow): string[] {
  const folded = variants.filter((row) => row.parent !== undefined || row.needsParent || row.item.id === item.id);
  return [...codes, ...folded.flatMap((row) => row.codes)].filter(Boolean);
}

/** Each code that names one product alone, and is no product's id. A hidden copy does not spoil a product's codes. */
function aliasesByProduct(products: ProductRow[]): Map<ProductRow, string[]> {
  const aliases = new Map(products.map((product) => [product, [] as string[]]));
  const taken = new Set(products.map(({ item }) => item.id));
  for (const isHidden of [false, true]) {
    const owners = new Map<string, ProductRow | undefined>();
    for (const product of products.filter(({ hidden }) => Boolean(hidden) === isHidden)) {
      for (const code of new Set(codesOf(product))) owners.set(code, owners.has(code) ? undefined : product);
    }
    for (const [code, owner] of owners) {
      if (owner && !taken.has(code)) aliases.get(owner)?.push(detached(code));
      taken.add(code);
    }
  }
  return aliases;
}

export function foldVariants(rows: ProductRow[]): CatalogueItem[] {
  return [...aliasesByProduct(groupVariants(rows))].map(([product, aliases]) => {
    const attributes = product.variants.length > 0 ? mergedAttributes(product) : product.item.attributes;
    // A filter may name a translated column as the file does.
    for (const [column, usual] of product.source.mapping.source.usualNames) {
      if (Object.hasOwn(attributes, usual)) attributes[column] = attributes[usual];
    }
    const hidden = product.needsParent || product.hidden;
    return {
      ...product.item,
      attributes,
      ...(aliases.length > 0 && { aliases }),
      ...(hidden !== undefined && { hidden }),
    };
  });
}
