import type { CatalogueItem } from "../../../plugin/catalogue/tables.js";
import { isPublicAttribute } from "../../../plugin/rows/attributes.js";
import { plainName } from "../../../plugin/rows/values.js";
import { Ids } from "../columns/cells.js";
import { sourcesOf } from "../columns/inputs.js";
import { checkCount } from "../columns/limits.js";
import { type ReadContext, SourceReader } from "../columns/source-reader.js";
import type { Fields } from "../formats/row.js";
import type { CataloguePlatform, ItemField } from "../platforms/platform.js";
import { normaliseDates } from "./dates.js";
import { DecimalCommas } from "./decimals.js";
import { Overlays } from "./overlays.js";
import {
  attributeCells,
  type CatalogueSource,
  type ProductRow,
  repeatsAreVariants,
  toProductRow,
  unescaped,
} from "./product-row.js";
import { checkTitles, ITEMS } from "./schema.js";
import { foldVariants, VARIANT } from "./variants.js";

/** How Okendo and Shopify's GraphQL API write a Shopify id. */
const SHOPIFY_PREFIX = /^(?:shopify-|gid:\/\/shopify\/\w+\/)/;

/** The items that were given. They take the first numbers of `ids`, and other sources add theirs after them. */
export class CatalogueBuilder {
  readonly ids = new Ids();
  private readonly byCode = new Map<string, string>();
  private byTitle?: Map<string, string | undefined>;

  constructor(
    readonly items: CatalogueItem[],
    readonly publicAttributes: string[],
    private readonly bySku: Map<string, string>,
  ) {
    for (const { id, aliases = [] } of items) {
      this.ids.add(id);
      for (const code of [id, ...aliases]) this.byCode.set(code, id);
    }
  }

  /** The id of the product that has this id, SKU, barcode or handle, or whose variant has. */
  productOf(code: string): string | undefined {
    return this.byCode.get(code) ?? (this.items.length ? this.byCode.get(code.replace(SHOPIFY_PREFIX, "")) : undefined);
  }

  /** Like `productOf`, for a code that is known to be a SKU. One product's SKU may be another's id. */
  productWithSku(sku: string): string | undefined {
    return this.bySku.get(sku) ?? this.productOf(sku);
  }

  /** The id of the one product that has this title, in any case. */
  productTitled(title: string): string | undefined {
    if (!this.byTitle) {
      this.byTitle = new Map();
      for (const item of this.items) {
        const key = item.title?.toLowerCase();
        if (key) this.byTitle.set(key, this.byTitle.has(key) ? undefined : item.id);
      }
    }
    return this.byTitle.get(title.toLowerCase());
  }

  /** Whether this is a code of a product, or an id that a source read earlier has named. */
  knows(code: string): boolean {
    return (this.productOf(code) ?? this.ids.find(code)) !== undefined;
  }

  isOutside(item: number): boolean {
    return this.items.length > 0 && item >= this.items.length;
  }

  /** Every item that any source has named, by number. `titles` are those that orders give to items outside it. */
  allItems(titles: Map<number, string>): CatalogueItem[] {
    return this.ids.list.map(
      (id, item) =>
        this.items[item] ?? {
          id,
          ...(titles.has(item) && { title: titles.get(item) }),
          attributes: {},
          inCatalogue: !this.isOutside(item),
        },
    );
  }
}

/** By id. A variant that has none goes by a number. */
type Rows = Map<string | number, ProductRow>;

/** Keeps a row in place of an earlier one with its id, or as that one's variant. */
function keep(rows: Rows, row: ProductRow): void {
  const { item, source } = row;
  const earlier = rows.get(item.id);
  if (earlier?.source === source && repeatsAreVariants(source.mapping)) {
    // One row is the product as well as a variant. It has the title and the state, and comes first unless sorted.
    if (earlier.variants.length === 0) earlier.variants.push({ ...earlier, hidden: false, variants: [] });
    earlier.variants.push({ ...row, hidden: false });
    if (item.title && !earlier.item.title) rows.set(item.id, { ...row, variants: earlier.variants });
    source.counter.drop(VARIANT);
    return;
  }
  earlier?.source.counter.drop("repeated item");
  if (earlier?.source === source && earlier.item.title !== item.title) source.counter.noteOverwritten("repeated item");
  checkCount(rows.set(item.id || rows.size, row).size, "items");
}

async function readItems(
  reader: SourceReader<ItemField, CataloguePlatform>,
  rows: Rows,
  { inputs }: ReadContext,
): Promise<CatalogueSource> {
  const { mapping, counter } = reader;
  const named = inputs.public ?? [];
  const isPublicByName = new Map<string, boolean>();
  const isPublic = (name: string): boolean => {
    if (!isPublicByName.has(name)) {
      const isInside = named.some((outer) => name.startsWith(`${outer}.`));
      isPublicByName.set(name, isInside || isPublicAttribute(name, [...named, ...(mapping.platform?.public ?? [])]));
    }
    return isPublicByName.get(name) === true;
  };
  const source = { mapping, counter, isPublic };
  const [decimals, overlays] = [new DecimalCommas(), new Overlays(source)];
  const read: ProductRow[] = [];

  function take(fields: Fields): void {
    const cells = attributeCells(fields, mapping);
    const row = toProductRow(fields, cells, source);
    decimals.note(cells, row.item.attributes);
    keep(rows, row);
    read.push(row);
  }

  const held = (): number => rows.size;
  await reader.each(held, (written, line) => {
    const fields = unescaped(written, mapping);
    if (!overlays.take(fields, line)) take(fields);
  });
  for (const row of overlays.rows.values()) reader.readRow(row, take);
  counter.check();
  checkTitles(mapping);
  if (mapping.columns.description && !read.some(({ item }) => item.title)) counter.notes.push("No item has a title.");
  decimals.resolve();
  const attributes = read.map(({ item }) => item.attributes);
  counter.notes.push(...normaliseDates(attributes, inputs.dateOrder));
  return source;
}

export async function readCatalogue(context: ReadContext): Promise<CatalogueBuilder> {
  const rows: Rows = new Map();
  const sources: CatalogueSource[] = [];
  for (const source of sourcesOf(context.inputs, "items")) {
    const reader = new SourceReader(context, ITEMS, source);
    sources.push(await readItems(reader, rows, context));
  }
  const { items, bySku } = foldVariants([...rows.values()]);
  if (items.length === 0) sources[0]?.counter.refuseAsEmpty();
  const present = new Set<string>();
  for (const { attributes } of items) for (const name in attributes) present.add(name);
  const shown = [...present].filter((name) => sources.some(({ isPublic }) => isPublic(name)));
  // A name that no item has yet may come with a live write.
  const awaited = (context.inputs.public ?? []).filter(
    (name) => !shown.some((each) => plainName(each) === plainName(name)),
  );
  return new CatalogueBuilder(items, [...new Set([...shown, ...awaited])], bySku);
}
