import type { CatalogueItem } from "../../../plugin/catalogue/tables.js";
import {
  type Attributes,
  type AttributeValue,
  isPublicAttribute,
  toAttributes,
} from "../../../plugin/rows/attributes.js";
import { plainText } from "../../../plugin/rows/markup.js";
import { fromLiteral, plainName, toFlag } from "../../../plugin/rows/values.js";
import { BadCell, detached, Ids, requiredId, single, toText } from "../columns/cells.js";
import { sourcesOf } from "../columns/inputs.js";
import type { Mapping } from "../columns/mapping.js";
import { checkCount, type ReadContext, SourceReader } from "../columns/source-reader.js";
import type { Fields } from "../formats/row.js";
import { DecimalCommas } from "./decimals.js";

/** The items that were given. They take the first numbers of `ids`, and other sources add theirs after them. */
export class CatalogueBuilder {
  readonly ids = new Ids();
  readonly items: CatalogueItem[] = [];
  /** When it was saved, in ms. Absent where no catalogue was given. */
  time?: number;
  publicAttributes: string[] = [];

  lists(id: string): boolean {
    return (this.ids.find(id) ?? Number.POSITIVE_INFINITY) < this.items.length;
  }

  isOutside(item: number): boolean {
    return this.time !== undefined && item >= this.items.length;
  }

  /** Every item that any source has named, by number. */
  allItems(): CatalogueItem[] {
    return this.ids.list.map(
      (id, item) => this.items[item] ?? { id, attributes: {}, inCatalogue: !this.isOutside(item) },
    );
  }
}

/** Shopify and WooCommerce export drafts and withdrawn products with the rest. */
function isWithdrawn(fields: Fields, mapping: Mapping<"items">): boolean {
  const cell = (name: string): unknown => single(fields[mapping.find(name) ?? ""]);
  const [status, published] = [cell("status"), cell("published") ?? cell("publishedononlinestore")];
  if (typeof status === "string" && /^(?:draft|archived|unlisted|private|trash)$/i.test(status)) return true;
  return toFlag(published) === false || published === "-1" || published === -1;
}

/** An attribute's text, or nothing where it is all markup. Amazon's 2018 catalogues hold style sheets as prices. */
function cleaned(name: string, written: string, isPublic: boolean): AttributeValue[] {
  const text = isPublic ? plainText(written) : written;
  return !text || (name === "price" && /[<{]/.test(text)) ? [] : [detached(text)];
}

function toItem(fields: Fields, mapping: Mapping<"items">, isPublic: (attribute: string) => boolean): CatalogueItem {
  const [title, description] = (["title", "description"] as const).map((field) => {
    const cell = mapping.value(fields, field);
    const paragraphs = typeof cell === "string" && /^\[(?:["']|\]$)/.test(cell) ? fromLiteral(cell) : cell;
    return detached(plainText(toText(paragraphs, field)));
  });
  const id = requiredId(mapping.value(fields, "id"), "id");
  if (/^(?:grand )?total$/i.test(id) && !title) throw new BadCell("id", "marks a row of totals");
  const hidden = toFlag(single(mapping.value(fields, "hidden"))) ?? (isWithdrawn(fields, mapping) || undefined);
  const mapped = ["_id", ...Object.values(mapping.columns)];
  const rest = Object.fromEntries(Object.entries(fields).filter(([column]) => !mapped.includes(column)));
  const attributes = toAttributes(rest);
  for (const column of mapped) if (column.includes(".")) delete attributes[column];
  for (const [name, value] of Object.entries(attributes)) {
    const values = [value]
      .flat()
      .flatMap((one) => (typeof one === "string" ? cleaned(name, one, isPublic(name)) : one));
    if (values.length === 0) delete attributes[name];
    else attributes[name] = Array.isArray(value) ? values : values[0];
  }
  return {
    id: detached(id),
    ...(title && { title }),
    ...(description && { description }),
    attributes,
    inCatalogue: true,
    ...(hidden !== undefined && { hidden }),
  };
}

/** The product with the values of its variants and images, which Shopify writes as further rows of its handle. */
function withVariants([product, ...variants]: CatalogueItem[]): CatalogueItem {
  const values = new Map<string, Attributes[string][]>();
  for (const [name, value] of [product, ...variants].flatMap(({ attributes }) => Object.entries(attributes))) {
    values
      .set(name, values.get(name) ?? [])
      .get(name)
      ?.push(value);
  }
  const merged = [...values].map(([name, all]) => {
    const distinct = [...new Set(all.flat())];
    return [name, distinct.length > 1 ? distinct : all[0]];
  });
  return { ...product, attributes: Object.fromEntries(merged) };
}

async function readItems(
  reader: SourceReader<"items">,
  { ids, items }: CatalogueBuilder,
  isPublic: (attribute: string) => boolean,
): Promise<void> {
  const { mapping, counter } = reader;
  const rowsByHandle = new Map<number, CatalogueItem[]>();
  const decimals = new DecimalCommas();
  await reader.each((fields) => {
    if (fields.Type === "variation" && fields.Parent) return counter.drop("variant of a product");
    const item = toItem(fields, mapping, isPublic);
    decimals.note(fields, item.attributes);
    const number = ids.add(item.id);
    checkCount(ids.list.length, "items");
    const rows = rowsByHandle.get(number);
    if (rows) {
      rows.push(item);
      return counter.drop("variant of a product");
    }
    if (number < items.length) counter.drop("repeated item");
    items[number] = item;
    if (plainName(mapping.columns.id ?? "").endsWith("handle")) rowsByHandle.set(number, [item]);
  });
  decimals.resolve();
  for (const [number, rows] of rowsByHandle) if (rows.length > 1) items[number] = withVariants(rows);
}

export async function readCatalogue(context: ReadContext): Promise<CatalogueBuilder> {
  const { public: named = [] } = context.inputs;
  const sources = sourcesOf(context.inputs, "items");
  const catalogue = new CatalogueBuilder();
  const shown = new Map<string, boolean>();
  const isPublic = (name: string): boolean => {
    if (!shown.has(name))
      shown.set(name, isPublicAttribute(name, named) || named.some((outer) => name.startsWith(`${outer}.`)));
    return shown.get(name) === true;
  };
  for (const source of sources) {
    const reader = new SourceReader(context, "items", source);
    await readItems(reader, catalogue, isPublic);
    catalogue.time = Math.max(catalogue.time ?? 0, await reader.savedAt());
  }
  if (sources.length > 0 && catalogue.items.length === 0) context.counters[0].refuseAsEmpty();
  const present = new Set<string>();
  for (const { attributes } of catalogue.items) for (const name in attributes) present.add(name);
  const shownNames = [...present].filter(isPublic);
  // A name that no item has yet may come with a live write.
  const awaited = named.filter((name) => !shownNames.some((each) => plainName(each) === plainName(name)));
  catalogue.publicAttributes = [...new Set([...shownNames, ...awaited])];
  return catalogue;
}
