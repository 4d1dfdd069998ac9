import { isoTime, readTime } from "./time.js";
import { fromLiteral, plainName } from "./values.js";

export type AttributeValue = string | number | boolean;
/** Nested fields are flattened to dotted names. */
export type Attributes = Record<string, AttributeValue | AttributeValue[]>;

const DEEPEST = 8;
const LIST_NAME =
  /(?:categories|genres|tags|keywords|colou?rs|sizes|materials|labels|collections|images|urls|authors|brands)$/;
const CURRENCY = /^(?:([A-Z]{0,2}\p{Sc}|[A-Z]{3}|kr\.?|Rs\.?)\s?(.+)|(.+?)\s?(\p{Sc}|[A-Z]{3}|kr\.?|zł|Kč|руб\.?))$/u;
const CURRENCY_CODES = new Set(Intl.supportedValuesOf("currency"));
/** Outside a price, "AMD 5600" and "2 CUP" are no amounts of money. */
const UNMISTAKABLE_CURRENCY = /\p{Sc}|USD|EUR|GBP|CHF|CAD|AUD/u;
const PRICE_NAME = /pri[cxs]|preis|pre[cçz]|cost|msrp|amount|цена/i;
const DATE = /^\d{4}[-/]\d\d[-/]\d\d(?:$|[T ]\d)/;
const CATEGORY_NAME = /categor|product.?type/i;
/** Levels below this depth are left out, since a path's prefixes grow with the square of its length. */
const DEEPEST_CATEGORY = 10;
const DECIMAL_POINT = /^-?(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:[,\s']\d{3}){1,4})(?:\.\d+)?$|^\.\d+$/;
const DECIMAL_COMMA = /^-?(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:[.\s]\d{3}){1,4}),\d{1,2}$/;
const WHOLE_EUROS = /^€?\s?[1-9]\d{0,2}(?:\.\d{3})+\s?€?$/;
const EXPONENT = /^-?\d(?:\.\d+)?E[+-]0\d$/i;
/** How databases, pandas and spreadsheets write a missing value. "None" and "-" can be real ones. */
const MISSING = /^(?:|nan|null|#?n\/a|\\N|#(?:DIV\/0|VALUE|REF|NUM)!)$/i;
const LITERAL = /^(?:\[.*\]|\{.*\}|u?'.*')$/s;
const ADDRESS = /^(?:https?:)?\/\//;

function withoutCurrency(text: string, mayBePrice: boolean): string {
  const [, before, amountAfter, amountBefore, after] = CURRENCY.exec(text) ?? [];
  const currency = before ?? after;
  if (currency === undefined) return text;
  const isMoney =
    UNMISTAKABLE_CURRENCY.test(currency) || (mayBePrice && (CURRENCY_CODES.has(currency) || /\p{Ll}/u.test(currency)));
  return isMoney ? (amountAfter ?? amountBefore) : text;
}

/** The value that a text spells: "12.50" and "$12.50" are 12.5, "TRUE" is true, and "007" stays text. */
export function toValue(written: string, attribute = "price"): AttributeValue {
  // Scraped values hold line breaks and indents, which nobody could type in a filter.
  const text = written.trim().replace(/\s{2,}|[\n\t]/g, " ");
  if (text.length > 32) return text;
  if (/^(?:true|false)$/i.test(text)) return text.length === 4;
  if (text.includes("€") && WHOLE_EUROS.test(text)) return Number(text.replace(/\D/g, ""));
  if (DATE.test(text)) {
    const time = Number(readTime(text));
    return Number.isNaN(time) ? text : isoTime(time, text);
  }
  const amount = withoutCurrency(text.normalize("NFKC").replace("−", "-"), PRICE_NAME.test(attribute));
  if (EXPONENT.test(amount)) return Number(amount);
  if (DECIMAL_POINT.test(amount)) return Number(amount.replace(/[,\s']/g, ""));
  if (DECIMAL_COMMA.test(amount)) return Number(amount.replace(/[.\s]/g, "").replace(",", "."));
  return text;
}

/** Commas also stand in sentences and addresses, so they split a text only under a plural name such as `tags`. */
function splitList(name: string, text: string): string[] | undefined {
  if (ADDRESS.test(text)) {
    const parts = text.split(/[,;|](?=\s?https?:\/\/)/);
    return parts.length > 1 ? parts : undefined;
  }
  if (LIST_NAME.test(plainName(name)))
    return text
      .split(text.includes("|") ? "|" : /(?<!&#?\w{1,8});|(?<!\\),/)
      .map((part) => part.replaceAll("\\,", ","));
  return /\S\|\S/.test(text) && !text.includes("<") ? text.split("|") : undefined;
}

/** A category path, each of its levels and each shorter path, so that a filter on "Wear" finds "Wear > Coats". */
export function categoryLevels(path: string, separator: string): string[] {
  const levels = path.split(separator, DEEPEST_CATEGORY);
  return [...new Set([path, ...levels.flatMap((level, depth) => [levels.slice(0, depth + 1).join(separator), level])])];
}

/** Flattens fields to dotted names and plain values, the same whether they were saved as JSON or as CSV. */
export function toAttributes(fields: object): Attributes {
  const found = new Map<string, AttributeValue | AttributeValue[]>();

  function keep(name: string, value: AttributeValue, inList: boolean): void {
    if (typeof value === "string" && MISSING.test(value)) return;
    const held = found.get(name);
    if (held === undefined) found.set(name, inList ? [value] : value);
    else if (Array.isArray(held)) held.push(value);
    else found.set(name, [held, value]);
  }

  function visit(name: string, written: unknown, depth: number, inList: boolean): void {
    const value = typeof written === "string" && !inList && LITERAL.test(written) ? fromLiteral(written) : written;
    if (typeof value === "string") {
      const parts = inList ? [value] : splitList(name, value);
      const levels =
        parts && value.includes(" > ") && CATEGORY_NAME.test(name)
          ? new Set(parts.flatMap((path) => categoryLevels(path.trim(), " > ")))
          : parts;
      for (const part of levels ?? [value]) keep(name, toValue(part, name), parts !== undefined);
    } else if (typeof value === "boolean" || (typeof value === "number" && Number.isFinite(value))) {
      keep(name, value, inList);
    } else if (typeof value === "bigint") keep(name, toValue(String(value)), inList);
    else if (value instanceof Date) keep(name, value.toJSON() ?? "", inList);
    else if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value) && depth < DEEPEST) {
      if (Array.isArray(value)) for (const element of value) visit(name, element, depth + 1, true);
      else {
        for (const [key, inner] of Object.entries(value)) {
          const label = key.trim().replace(/:$/, "");
          visit(depth ? `${name}.${label}` : label, inner, depth + 1, inList);
        }
      }
    }
  }

  visit("", fields, 0, false);
  return Object.fromEntries(found);
}

/** Whole names only: "cost_price" and "supplier_url" contain public words. */
const USUALLY_PUBLIC = new Set(
  [
    "brand brands brand.name brands.name vendor details.brand",
    "category categories category.name categories.name main_category main_cat product_category product_type",
    "genre genres genres.name",
    "year release_year",
    "price prices price.amount variant_price variants.price regular_price sale_price",
    "url link permalink product_url product_link",
    "image images image_url image_urls image_src image_link im_url img_url image_url_high_res product_image",
    "product_image_url thumbnail images.src images.url images.large images.thumb images.hi_res",
  ].flatMap((names) => names.split(" ").map(plainName)),
);

/** Tags are often internal, so they match a search but are never returned. */
const SEARCHED_ONLY = new Set(["tags", "producttags", "tagsname"]);

export function isSearchedAttribute(attribute: string, named: readonly string[]): boolean {
  return SEARCHED_ONLY.has(plainName(attribute)) || isPublicAttribute(attribute, named);
}

/** Whether an attribute may be shown and searched: one of the usual ones, or of those `named`. */
export function isPublicAttribute(attribute: string, named: readonly string[]): boolean {
  const plain = plainName(attribute);
  return USUALLY_PUBLIC.has(plain) || named.some((name) => plain === plainName(name));
}
