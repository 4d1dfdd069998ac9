import { toFlag } from "../../../plugin/rows/values.js";
import { best, type CataloguePlatform, type Cell, distinct, type ReviewPlatform, total } from "./platform.js";
import { englishNames, typeColumn } from "./woocommerce-headers.js";

/** The exporter puts an apostrophe before what a spreadsheet would run, and writes a description's line ends as \n. */
function unescapeCell(text: string, column: string): string {
  const plain = /^'[=+\-@\t\n]/.test(text) ? text.slice(1) : text;
  if (!/description$/i.test(column)) return plain;
  return plain.replace(/\\\\n|(?:\\r|\n)?\\n/g, (escaped) => (escaped === "\\\\n" ? "\\n" : "\n"));
}

/** "Attribute 1 name" and "Attribute 1 value(s)" as one attribute under the shop's own name for it. */
function namedAttributes(cell: Cell): Record<string, string[]> {
  const named: [string, string[]][] = [];
  for (let number = 1; cell(`Attribute ${number} name`); number++) {
    const [name, values] = [cell(`Attribute ${number} name`), cell(`Attribute ${number} values`)];
    if (!cell(name)) named.push([name, values.split(/(?<!\\),/).map((value) => value.replaceAll("\\,", ","))]);
  }
  return Object.fromEntries(named);
}

/** The product CSV, and products from the REST API. */
export const WOOCOMMERCE: CataloguePlatform = {
  name: "WooCommerce",
  signatures: ["name", "published", "regular_price", "parent", "visibility_in_catalog", "catalog_visibility"].map(
    (name) => `type ${name}`,
  ),
  confirms: (columns) => typeColumn(columns) !== undefined,
  synonyms: englishNames,
  columns: { parent: "parent parent_id" },
  unescape: unescapeCell,
  listing: (cell) => ({
    // Published is 1, or 0 for private, -1 for a draft or a scheduled product, and 2 for one that awaits review.
    hidden:
      toFlag(cell("published") || 1) !== true ||
      /^(?:pending|future|auto-draft)$/.test(cell("status")) ||
      (cell("visibility_in_catalog") || cell("catalog_visibility")).toLowerCase() === "hidden",
    // A type is a list, such as "variation, downloadable, virtual". Only a variation belongs to its parent.
    parent: /variation/i.test(cell("type")) ? cell("parent") : undefined,
    keys: [`id:${cell("id")}`, cell("sku")],
  }),
  attributes: namedAttributes,
  merges: { regularprice: distinct, saleprice: distinct, stock: total, instock: best([1], ["backorder"]) },
};

/** Chosen columns in a language that is not known. Without the column of states, drafts would be listed. */
export const WOOCOMMERCE_UNTRANSLATED: CataloguePlatform = {
  ...WOOCOMMERCE,
  signatures: ["id type"],
  confirms: (columns) => typeColumn(columns) !== undefined && !columns.find("name") && !columns.find("title"),
  required: ["title", "published"],
};

/** Rows of WordPress's comments table, which also holds replies and the private notes on orders. */
export const WOOCOMMERCE_COMMENTS: ReviewPlatform = {
  name: "WooCommerce",
  signatures: ["comment_post_id", "comment_content"],
  columns: { user: "comment_author_email user_id" },
  kindOf: (cell) => {
    const type = cell("comment_type");
    if (Number(cell("comment_parent")) > 0) return "reply to a review";
    return !type || type === "review" || Number(cell("rating")) > 0 ? undefined : "not a review";
  },
  zeroIsGuest: true,
  zeroIsUnrated: true,
};

/** The REST API does not mark replies. They come with the rating 0, like reviews without a rating. */
export const WOOCOMMERCE_REST: ReviewPlatform = {
  name: "WooCommerce",
  signatures: ["product_id reviewer reviewer_email review", "date_created_gmt review rating"],
  kindOf: (cell) => (cell("rating") === "0" ? "perhaps a reply" : undefined),
  zeroIsUnrated: true,
  isHtml: true,
};
