import { type CataloguePlatform, distinct, type ReviewPlatform } from "./platform.js";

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
};

export const SHOPIFY_REVIEWS: ReviewPlatform = {
  name: "Shopify Product Reviews",
  signatures: ["product_handle state rating author"],
};
