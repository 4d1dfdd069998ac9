import { generateShop } from "../../cli/demo/shop.js";
import { openShop } from "../support/shop.js";

export const HTML = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script>`;

/** An engine on a small synthetic shop, in which the reviews of product-1 hold HTML. */
export async function openSyntheticShop(store) {
  const shop = generateShop({ seed: 1, reviews: 600 });
  const reviews = Array.from(shop.reviews, (row) => (row.item === "product-1" ? { ...row, text: HTML } : row));
  return (await openShop({ ...shop, reviews }, store)).engine;
}
