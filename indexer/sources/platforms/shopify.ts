import type { Attributes } from "../../../plugin/rows/attributes.js";
import { type CataloguePlatform, distinct, type ReviewPlatform } from "./platform.js";

/** Each option's values under its name, such as "Color". A product without options has one called "Title". */
function namedOptions(attributes: Attributes): Attributes {
  const columns = Object.keys(attributes).filter((column) => /^option\d (?:name|value)$/i.test(column));
  const cell = (usual: string): Attributes[string] | undefined =>
    attributes[columns.find((column) => column.toLowerCase() === usual) ?? ""];
  return Object.fromEntries(
    [1, 2, 3].flatMap((number) => {
      const [name, values] = [cell(`option${number} name`), cell(`option${number} value`)];
      return typeof name === "string" && name !== "Title" && values !== undefined ? [[name, [values].flat()]] : [];
    }),
  );
}

/** The product CSV, in its older and its current column names. A product has a row for each variant and image. */
export const SHOPIFY: CataloguePlatform = {
  name: "Shopify",
  signatures: [
    "url_handle",
    ...["vendor", "body_html", "variant_sku", "variant_price", "option1_value", "type tags"].map(
      (names) => `handle ${names}`,
    ),
  ],
  // The apostrophe keeps a spreadsheet from reading a code as a number.
  unescape: (text, column) => (text.startsWith("'") && /sku|barcode/i.test(column) ? text.slice(1) : text),
  attributes: (cell) => ({ "Product Category": [cell("product_category")] }),
  public: ["Type"],
  repeatsAreVariants: true,
  merges: { "*": distinct },
  derived: namedOptions,
};

/** Products from the API, where one that is not in the online store has no time of publishing. */
export const SHOPIFY_API: CataloguePlatform = {
  ...SHOPIFY,
  signatures: ["handle vendor published_at"],
  listing: (cell) => ({ hidden: !cell("published_at") && !cell("published") }),
};

export const SHOPIFY_REVIEWS: ReviewPlatform = {
  name: "Shopify Product Reviews",
  signatures: ["product_handle state rating author"],
};
