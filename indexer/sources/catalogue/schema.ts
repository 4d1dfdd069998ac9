import { isPublicAttribute } from "../../../plugin/rows/attributes.js";
import { field, ITEM_CODES, ITEM_ID_COLUMNS, type Schema } from "../columns/fields.js";
import type { Mapping } from "../columns/mapping.js";
import { MOVIELENS_MOVIES, RECBOLE_ITEMS } from "../platforms/datasets.js";
import { GOOGLE_MERCHANT } from "../platforms/google-merchant.js";
import { MAGENTO } from "../platforms/magento.js";
import type { CataloguePlatform, ItemField } from "../platforms/platform.js";
import { SHOPIFY, SHOPIFY_API } from "../platforms/shopify.js";
import { WOOCOMMERCE, WOOCOMMERCE_UNTRANSLATED } from "../platforms/woocommerce.js";

export const ITEMS: Schema<ItemField, CataloguePlatform> = {
  kind: "items",
  fields: {
    id: field(`id item ${ITEM_ID_COLUMNS} ${ITEM_CODES}`, { required: true, lastResort: "stock_code" }),
    title: field("title name product_title product_name item_title item_name movie_title book_title post_title"),
    description: field("description product_description body_html description_html body short_description overview"),
    hidden: field("hidden is_hidden"),
    published: field("published published_on_online_store"),
    parent: field(""),
    aliases: field("aliases"),
  },
  platforms: [
    RECBOLE_ITEMS,
    MAGENTO,
    WOOCOMMERCE,
    SHOPIFY_API,
    SHOPIFY,
    GOOGLE_MERCHANT,
    MOVIELENS_MOVIES,
    WOOCOMMERCE_UNTRANSLATED,
  ],
};

export type ItemMapping = Mapping<ItemField, CataloguePlatform>;

/** Two words, or a script that is written without spaces. */
const WORDS = /\p{L}\p{L} \p{L}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}/u;

/** Refuses a catalogue that has no titles, though some column that nothing reads has words of its own for each item. */
export function checkTitles(mapping: ItemMapping): void {
  const { source, columns } = mapping;
  if (mapping.given("title") !== undefined || source.sampled(columns.title).some(Boolean)) return;
  const unread = [...source.names].filter((name) => !Object.values(columns).includes(name));
  // Beside a description, single words are likely to be names too.
  const isText = (text: string): boolean =>
    WORDS.test(text) || (columns.description !== undefined && /^\p{L}{3,}$/u.test(text));
  const hasText = unread.some((name) => {
    const texts = new Set(source.sampled(name).filter(isText));
    return !isPublicAttribute(name, []) && 2 * texts.size >= Math.max(source.sample.length, 3);
  });
  if (hasText) throw mapping.missing("title");
}
