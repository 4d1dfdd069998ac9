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
    skus: [],
    variants,
    source,
  };
}

/** Gives each product its variants, and returns the products alone. */
function groupVariants(rows: ProductRow[]): ProductRow[] {
  const groups = new Set(rows.flatMap(({ parent, item }) => (parent && parent !== item.id ? parent : [])));
  for (const row of rows) {
    // A feed may name a group after one of its variants, which is then no more the product than the others are.
    if (row.source.mapping.platform?.parentsAreImplied && groups.has(row.item.id)) row.parent ??= row.item.id;
    else if (row.parent === row.item.id) row.parent = undefined;
  }
  const standalone = rows.filter(({ parent }) => parent === undefined);
  const byId = new Map(standalone.map((row) => [row.item.id, row]));
  const byKey = new Map(standalone.flatMap((row) => (row.keys ?? []).map((key) => [key, row] as const)));
  const [folded, implied] = [new Set<ProductRow>(), new Map<string, ProductRow[]>()];

  for (const row of rows) {
    const { parent, source } = row;
    if (parent === undefined) continue;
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

/** A product's codes besides its id, and those of its variants that are not sold on their own as well. */
function codesOf(product: ProductRow, kind: "codes" | "skus"): string[] {
  const { item, variants } = product;
  const folded = variants.filter((row) => row.parent !== undefined || row.needsParent || row.item.id === item.id);
  return product[kind].concat(folded.flatMap((row) => row[kind])).filter((code) => code && code !== item.id);
}

/** Each code that names one product alone, with that product's id. A hidden copy does not spoil a product's codes. */
function ownersOf(products: ProductRow[], kind: "codes" | "skus"): [code: string, id: string][] {
  const [listed, hidden] = [new Map<string, string>(), new Map<string, string>()];
  for (const product of products) {
    const owners = product.hidden ? hidden : listed;
    for (const code of new Set(codesOf(product, kind))) owners.set(code, owners.has(code) ? "" : product.item.id);
  }
  return [...listed, ...[...hidden].filter(([code]) => !listed.has(code))].filter(([, id]) => id);
}

/** `bySku` holds only the SKUs that are no alias of their product, because they are another's id or barcode too. */
export function foldVariants(rows: ProductRow[]): { items: CatalogueItem[]; bySku: Map<string, string> } {
  const products = groupVariants(rows);
  const aliasesById = new Map(products.map(({ item }) => [item.id, [] as string[]]));
  const byAlias = new Map(ownersOf(products, "codes").filter(([code]) => !aliasesById.has(code)));
  for (const [code, id] of byAlias) aliasesById.get(id)?.push(detached(code));
  const bySku = new Map(ownersOf(products, "skus").filter(([sku]) => !byAlias.has(sku)));
  const items = products.map((product) => {
    const aliases = aliasesById.get(product.item.id) ?? [];
    const { source, platform } = product.source.mapping;
    const merged = product.variants.length > 0 ? mergedAttributes(product) : product.item.attributes;
    const attributes = platform?.derived ? { ...platform.derived(merged), ...merged } : merged;
    // A filter may name a translated column as the file does.
    for (const [column, usual] of source.usualNames) {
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
  return { items, bySku };
}
