// What one event row means, whether it came by file or through the API. Every platform has its own words for a view,
// a cart, a purchase and a return, so they are listed here. A word that is not listed never counts as a purchase.

import { plainName } from "./values.js";

export type EventType = "view" | "cart" | "purchase" | "return";

/** A checked event. Given as a row of `--events`, it reads back as itself. */
export interface ShopEvent {
  id?: string;
  item: string;
  type: EventType;
  user?: string;
  session?: string;
  order?: string;
  /** Milliseconds since 1970. */
  time?: number;
  /** Above 0. Without it a purchase is of one, and a return takes back the whole purchase. */
  quantity?: number;
  /** The search that led to the event. */
  query?: string;
}

const TYPE_NAMES: Record<EventType, string> = {
  view: `view views viewed click clicks clicked pv page_view detail detail_view detail_page_view view_item select_item
    view_product view_content product_view product_viewed product_click product_clicked viewed_product item_view
    item_viewed item_click watch`,
  cart: `cart carts basket add_to_cart added_to_cart add_cart cart_add add_to_basket add_to_bag product_added
    product_added_to_cart`,
  purchase: `purchase purchases purchased buy bought sale order orders ordered transaction order_completed completed_order
    order_placed placed_order ordered_product product_purchased checkout_completed purchase_complete ecommerce_purchase`,
  return: `return returns returned refund refunds refunded cancel canceled cancelled cancellation chargeback
    order_refunded order_canceled order_cancelled refunded_order cancelled_order product_returned`,
};

const TYPES = new Map(
  Object.entries(TYPE_NAMES).flatMap(([type, names]) =>
    names.split(/\s+/).map((name) => [plainName(name), type as EventType]),
  ),
);

/** An unpaid order may yet be paid under the same number. A cancelled one is over. */
export type OrderFailure = "cancelled" | "unpaid";

const CANCELLED = /cancel|refund|return|void|revers|chargeback|trash|delete|storn|erstatt|annul|rembours|reembols/;
/** Beside a word of `CANCELLED`, these leave the order standing: "partially refunded", "return requested". */
const STANDING = /^no[nt]?|partial|partly|request|denied|declin|reject/;
const UNPAID =
  /fail|declin|denied|reject|expire|unpaid|notpaid|abandon|draft|fraud|(?:pending|awaiting)pay|payment(?:pending|review)/;

/**
 * The type and quantity of a row, or undefined for a type that says nothing about what sells, such as `scroll`.
 * A row without a type is a purchase, and a purchase of a negative quantity is a return.
 */
export function eventMeaning(name = "", quantity?: number): Pick<ShopEvent, "type" | "quantity"> | undefined {
  const type = TYPES.get(name) ?? (name.trim() === "" ? "purchase" : TYPES.get(plainName(name)));
  if (type === undefined || (quantity === 0 && type === "purchase")) return undefined;
  if (quantity === undefined || quantity === 0) return { type };
  if (quantity > 0) return { type, quantity };
  // A negative cart line is a removal from the cart.
  return type === "purchase" || type === "return" ? { type: "return", quantity: -quantity } : undefined;
}

/** Why an order with this status does not count, if it does not. Shops word their statuses freely. */
export function orderFailure(status: string): OrderFailure | undefined {
  const words = plainName(status);
  if (CANCELLED.test(words)) return STANDING.test(words) ? undefined : "cancelled";
  return UNPAID.test(words) ? "unpaid" : undefined;
}
