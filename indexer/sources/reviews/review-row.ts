// The fields of one row of a review export. Each function throws a `BadCell` for a value that it cannot read.

import { LIMITS } from "../../../plugin/common/limits.js";
import { plainText } from "../../../plugin/rows/markup.js";
import { isGuest, type Review } from "../../../plugin/rows/review.js";
import type { CatalogueBuilder } from "../catalogue/catalogue.js";
import { BadCell, toId, toRating, toText } from "../columns/cells.js";
import { cellText, valueAt } from "../columns/source-columns.js";
import type { Fields } from "../formats/row.js";
import { REVIEWS, type ReviewMapping } from "./schema.js";

function textOf(fields: Fields, mapping: ReviewMapping, field: "title" | "text"): string {
  const text = toText(mapping.value(fields, field), field);
  if (text.length > LIMITS.textLength) throw new BadCell(field, `is past the textLength limit of ${LIMITS.textLength}`);
  return mapping.platform?.isHtml ? plainText(text) : text;
}

/** The row's product. Exports fill an id, a handle or a SKU, and not always the same one. "" where it names none. */
export function itemOf(fields: Fields, mapping: ReviewMapping, catalogue: CatalogueBuilder): string {
  const productIn = (column: string | undefined, text: string): string | undefined =>
    /sku/i.test(column ?? "") ? catalogue.productWithSku(text) : catalogue.productOf(text);
  const code = toId(mapping.value(fields, "item"), "item");
  const product = productIn(mapping.columns.item, code);
  if (product !== undefined || (code && catalogue.items.length === 0)) return product ?? code;
  const columns = mapping.alternatives.item ?? [];
  const others = columns.map((column) => cellText(valueAt(fields, column)));
  const titled = /title|name/i.test(mapping.columns.item ?? "") ? catalogue.productTitled(code) : undefined;
  const joined = titled ?? others.map((other, index) => productIn(columns[index], other)).find(Boolean);
  return joined ?? (code || toId(others.find(Boolean), "item"));
}

export function contentOf(
  fields: Fields,
  mapping: ReviewMapping,
  item: string,
): Pick<Review, "user" | "item" | "title" | "text"> {
  if (!item) throw new BadCell("item", "is empty");
  const user = toId(mapping.value(fields, "user"), "user");
  return {
    user: isGuest(user) || (user === "0" && mapping.platform?.zeroIsGuest) ? undefined : user,
    item,
    title: textOf(fields, mapping, "title"),
    text: textOf(fields, mapping, "text"),
  };
}

export function ratingOfRow(fields: Fields, mapping: ReviewMapping): number {
  const rating = toRating(mapping.value(fields, "rating"));
  return rating === 0 && mapping.platform?.zeroIsUnrated ? Number.NaN : rating;
}

export function reviewerName(fields: Fields, mapping: ReviewMapping): string {
  for (const name of REVIEWS.fields.user.lastResort) {
    if (mapping.find(name)) return cellText(mapping.cell(fields, name));
  }
  return "";
}
