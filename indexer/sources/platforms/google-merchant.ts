import { best, type CataloguePlatform, distinct, first } from "./platform.js";

/** Best first. Feeds write each with underscores or with spaces. */
const AVAILABILITY = [["in_stock", "in stock"], ["preorder"], ["backorder"], ["out_of_stock", "out of stock"]];

/** A Merchant Center feed as a table. Each row is a variant, and `item_group_id` is the id of its product. */
export const GOOGLE_MERCHANT: CataloguePlatform = {
  name: "Google Merchant",
  signatures: ["id title availability price", "id title image_link", "id title item_group_id"],
  synonyms: ({ names }) => [...names].flatMap((name) => (name.startsWith("g:") ? [[name.slice(2), name]] : [])),
  columns: { parent: "item_group_id" },
  attributes: (cell) => {
    const availability = cell("availability").toLowerCase();
    return {
      // A filter finds the documented spelling in every feed, and the feed's own as well.
      availability: availability.includes(" ") ? [availability.replaceAll(" ", "_"), availability] : availability,
      product_type: cell("product_type").includes(" > ") && [cell("product_type")],
    };
  },
  parentsAreImplied: true,
  merges: { "*": distinct, link: first, imagelink: first, availability: best(...AVAILABILITY) },
};
