// The columns of order and event exports: their usual names, and then what each platform does differently.
// docs/events.md says what each declaration was checked against.

import type { OrderFailure } from "../../../plugin/rows/event.js";
import { field, type Platform, type Schema } from "../columns/fields.js";
import type { Mapping } from "../columns/mapping.js";
import { type Fields, isFields } from "../formats/row.js";

const FIELDS = {
  // No field is required: the first rows of a clickstream may name no item, and an order may hold its items in a list.
  item: field(
    `item product_id item_id item_product_id stock_code parent_asin asin article_id movie_id product_code item_code
     product_handle handle variant_id product`,
    { namesItems: true },
  ),
  sku: field("sku product_sku item_sku variant_sku sku_id"),
  // A bare "name" is as often the buyer's.
  title: field("product_title product_name item_name item_title title description"),
  type: field(
    "event_type event_name event_action event interaction_type behavior_type behaviour_type type action interaction behavior activity",
  ),
  user: field("user user_id customer_id customer_no customer_number member_id buyer_id client_id visitor_id customer", {
    joins: true,
    // A buyer's name is never stored.
    accepts: (column, values) => !/^customer$/i.test(column) || !values.some((value) => value.includes(" ")),
  }),
  email: field("email customer_email billing_email user_email buyer_email email_address"),
  session: field("session session_id user_session visit_id visit anonymous_id"),
  order: field(
    `order order_id order_number order_no invoice_no invoice_id invoice_number invoice transaction_id basket_id
     receipt_id amazon_order_id`,
  ),
  time: field(
    `time timestamp event_time event_timestamp order_date invoice_date created_at date_created purchase_date
     transaction_date ordered_at occurred_at datetime event_date date ts`,
  ),
  quantity: field("quantity qty qty_ordered quantity_ordered item_quantity product_quantity product_qty units"),
  /** How many of `quantity` came back. */
  refunded: field("qty_refunded refunded_quantity quantity_refunded returned_quantity quantity_returned"),
  id: field("event_id message_id id"),
  query: field("query search_query search_term search_terms search"),
  status: field("order_status status"),
  payment: field("financial_status payment_status"),
  /** A time or a flag. */
  cancelled: field(
    "cancelled_at canceled_at is_cancelled is_canceled cancelled canceled returned_at is_returned returned",
  ),
};

export type EventField = keyof typeof FIELDS;

interface EventPlatform extends Platform<EventField> {
  /** Statuses whose meaning is the platform's own, as `plainName` spells them. */
  statuses?: Record<string, OrderFailure>;
  /** An order's own fields stand on its first line alone, and its status is that of all its lines. */
  isOrderOnFirstLine?: boolean;
  /** It logs every kind of event, so a row without a type is no purchase. */
  needsType?: boolean;
  /** What it writes for a missing value. */
  missing?: string;
  /** The column that is filled in a line that only details another line. */
  parentLine?: string;
  /** Fields that no single column holds. */
  session?(fields: Fields): string | undefined;
  query?(fields: Fields): unknown;
}

export type EventMapping = Mapping<EventField, EventPlatform>;

/** GA4 keeps an event's parameters as a list of keys with typed values. */
function parameter({ event_params: parameters }: Fields, name: string): unknown {
  const value = Array.isArray(parameters) && parameters.find((each) => each?.key === name)?.value;
  return isFields(value) ? (value.int_value ?? value.string_value) : undefined;
}

const PLATFORMS: EventPlatform[] = [
  {
    name: "Shopify",
    signatures: [
      "lineitem_name lineitem_quantity",
      "lineitem_sku lineitem_quantity",
      "financial_status line_items.title",
    ],
    columns: {
      item: "lineitem_sku",
      title: "lineitem_name",
      quantity: "lineitem_quantity",
      order: "name",
      user: "customer.id",
      id: "",
      type: "",
    },
    statuses: { expired: "cancelled" },
    isOrderOnFirstLine: true,
  },
  {
    name: "WooCommerce",
    signatures: [
      "order_key line_items.product_id",
      "order_number order_status item_name",
      "order_id line_item_1",
      "order_id item_product_id",
    ],
    columns: {
      // "Item #" and "Item ID" number the lines.
      item: "product_id item_product_id sku item_name",
      order: "order_id id order_number",
      user: "customer_user_id customer_id",
      email: "email_billing billing.email customer_email",
      time: "date_created_gmt order_date",
      quantity: "quantity_refund quantity item_quantity",
      id: "",
      type: "",
    },
    statuses: { pending: "unpaid", wcpending: "unpaid" },
    isOrderOnFirstLine: true,
    // The id of a guest, and of a product that has been deleted.
    missing: "0",
  },
  {
    name: "Magento",
    signatures: ["increment_id items.qty_ordered", "qty_ordered parent_item_id", "qty_ordered increment_id"],
    // Its catalogue goes by SKU, and "item_id" numbers the lines.
    columns: { item: "sku", title: "name", order: "increment_id order_id", status: "state status", id: "", type: "" },
    statuses: { closed: "cancelled" },
    // A configurable or bundle product is followed by its parts.
    parentLine: "parent_item_id",
  },
  {
    name: "Google Analytics 4",
    signatures: ["event_name user_pseudo_id"],
    columns: { order: "ecommerce.transaction_id transaction_id" },
    needsType: true,
    missing: "(not set)",
    // A session's id is its start in seconds, which visitors share.
    session: (fields) =>
      fields.user_pseudo_id
        ? `${fields.user_pseudo_id} ${parameter(fields, "ga_session_id") ?? fields.ga_session_id ?? fields.session_id}`
        : undefined,
    query: (fields) => parameter(fields, "search_term"),
  },
  {
    name: "Segment",
    signatures: ["anonymous_id message_id", "user_id message_id type", "anonymous_id event"],
    columns: {
      item: "properties.product_id product_id",
      sku: "properties.sku sku",
      title: "properties.name name",
      quantity: "properties.quantity quantity",
      order: "properties.order_id order_id",
      query: "properties.query query",
      time: "timestamp original_timestamp received_at",
      type: "event",
    },
    needsType: true,
  },
  // Its names are the usual ones.
  { name: "Amazon Personalize", signatures: ["user_id item_id timestamp event_type"] },
];

export const EVENTS: Schema<EventField, EventPlatform> = { kind: "events", fields: FIELDS, platforms: PLATFORMS };
