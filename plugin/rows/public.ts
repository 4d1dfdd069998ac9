import { plainName } from "./words.js";

/** Whole names only: "cost_price" and "supplier_url" contain public words. */
const USUAL = new Set(
  [
    "brand brands brand.name vendor details.brand",
    "category categories category.name categories.name main_category main_cat product_category product_type",
    "genre genres genres.name",
    "year release_year",
    "price prices variant_price variants.price regular_price sale_price",
    "url link permalink product_url product_link",
    "image images image_url image_urls image_src image_link im_url img_url image_url_high_res product_image",
    "product_image_url thumbnail images.src images.url images.large images.thumb images.hi_res",
  ].flatMap((names) => names.split(" ").map(plainName)),
);

/** Whether an attribute may be shown and searched. `named` adds to the usual ones, each with the fields inside it. */
export function isPublic(attribute: string, named: readonly string[] = []): boolean {
  const plain = plainName(attribute);
  return USUAL.has(plain) || named.some((name) => plain === plainName(name) || attribute.startsWith(`${name}.`));
}
