import { LIMITS } from "../../../plugin/common/limits.js";
import { plainText } from "../../../plugin/rows/markup.js";
import type { CatalogueBuilder } from "../catalogue/catalogue.js";
import { detached } from "../columns/cells.js";
import type { EventLine } from "./lines.js";

/** Words that are a charge on their own, and words that make a short title one. */
const CHARGE = new RegExp(
  "^(?:next day )?(?:post|carriage|delivery|freight|manual|samples|tax|vat|tip|gratuity|rounding|adjust bad debt)$|" +
    "^(?:\\S+ ){0,2}(?:postage|shipping|fees?|charges|surcharge|commission|discount|adjustment)$|" +
    "^(?:shipping|delivery|postage) (?:costs?|charge|protection|insurance)$",
  "i",
);

/** Whether a title is that of postage, a fee or a correction, which accounts list among an order's goods. */
export function isCharge(title: string): boolean {
  return CHARGE.test(title);
}

/** Shopify and WooCommerce name a variant by its product's title, a dash and its options, as in "Coat - Red / M". */
function productTitled(catalogue: CatalogueBuilder, title: string): string | undefined {
  for (let end = title.length, tries = 3; end > 0 && tries > 0; end = title.lastIndexOf(" - ", end - 1), tries--) {
    const product = catalogue.productTitled(title.slice(0, end));
    if (product) return product;
  }
  return undefined;
}

/** The id of the product that a line names by its own id, a variant's or a title, if the shop is known to have it. */
export function knownProduct(catalogue: CatalogueBuilder, { id, sku, title }: EventLine): string | undefined {
  const byCode = (id && id !== sku && catalogue.productOf(id)) || (sku && catalogue.productWithSku(sku));
  if (byCode) return byCode;
  // Without a catalogue, the reviews show which kind of id the shop goes by.
  if (id && catalogue.ids.find(id) !== undefined) return id;
  if (sku && catalogue.ids.find(sku) !== undefined) return sku;
  return catalogue.items.length > 0 ? productTitled(catalogue, title || id) : undefined;
}

/**
 * The title that most of an item's lines give it, by Boyer and Moore's majority vote. Staff write notes such as
 * "damaged" in that column.
 */
export class ProductTitles {
  private readonly titles: string[] = [];
  private readonly leads: number[] = [];

  vote(item: number, title: string): void {
    if (this.titles[item] === title) this.leads[item]++;
    else if (this.leads[item] > 0) this.leads[item]--;
    else [this.titles[item], this.leads[item]] = [detached(title), 1];
  }

  of(item: number): string {
    return plainText(this.titles[item]?.slice(0, LIMITS.idLength) ?? "");
  }
}
