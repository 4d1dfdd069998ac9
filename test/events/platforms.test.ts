import { expect, test } from "vitest";
import { file, jsonLines, lines } from "../sources/files.js";
import { readEvents } from "./read.js";

test("Shopify: order fields on the first line, and items by SKU or title", async () => {
  const items = file(
    lines(
      "Handle,Title,Option1 Name,Option1 Value,Variant SKU",
      "coat,Coat,Size,S,C-S",
      "coat,,,M,C-M",
      "scarf,Scarf,Colour,Red,",
      "mug,Mug,Title,Default Title,",
    ),
  );
  const events = file(
    lines(
      "Name,Email,Financial Status,Created at,Lineitem quantity,Lineitem name,Lineitem sku,Billing Name,Cancelled at,Id",
      "#5,bo@example.com,expired,2025-01-05 10:00:00 +0100,1,Mug,,Bo Ray,,55",
      "#4,bo@example.com,paid,2025-01-04 10:00:00 +0100,1,Mug,,Bo Ray,2025-01-04 11:00:00 +0100,54",
      "#4,bo@example.com,,,1,Coat - S,C-S,,,",
      "#3,bo@example.com,refunded,2025-01-03 10:00:00 +0100,1,Mug,,Bo Ray,,53",
      "#3,,,,1,Coat - S,C-S,,,",
      "#2,,pending,2025-01-02 10:00:00 +0100,1,Mug,,Cy Oak,,52",
      "#1,ann@example.com,paid,2025-01-01 10:00:00 +0100,2,Coat - M,C-M,Ann Lee,,51",
      "#1,,,,1,Scarf - Red,,,,",
    ),
  );
  const read = await readEvents({ items, events });
  expect(read.source.platform).toBe("Shopify");
  expect(read.bought).toEqual(["guest mug 1", "ann@example.com coat 2", "ann@example.com scarf 1"]);
  expect(read.events[2]).toMatchObject({ order: read.events[1].order, time: "2025-01-01T09:00:00.000Z" });
});

const wooOrders = [
  [1, "completed", 7, 2],
  [2, "pending", 7, 1],
  [3, "failed", 7, 1],
  [4, "refunded", 7, 1],
  [5, "on-hold", 0, 3],
];

test.each([
  [
    "REST API",
    JSON.stringify(
      wooOrders.map(([id, status, customer_id, quantity]) => ({
        id,
        order_key: `wc_order_${id}`,
        status,
        customer_id,
        transaction_id: "",
        date_created_gmt: "2025-01-01T09:00:00",
        billing: { first_name: "Ann", email: "ann@example.com" },
        line_items: [{ id: 900 + id, name: "Mug", product_id: 20, variation_id: 0, quantity, sku: "" }],
      })),
    ),
  ],
  [
    "Advanced Order Export",
    lines(
      "Order Number,Order Status,Order Date,Customer User ID,Email (Billing),SKU,Item #,Item Name,Quantity (- Refund)",
      ...wooOrders.map(
        ([id, status, user, n]) => `${id},${status},2025-01-01 09:00,${user},ann@example.com,,1,Mug,${n}`,
      ),
      ",,,,,,2,Hat,0",
    ),
  ],
  [
    "WebToffee, lines in columns",
    lines(
      "order_id,order_number,order_date,status,customer_id,billing_email,line_item_1,line_item_2",
      ...wooOrders.map(
        ([id, status, user, n]) =>
          `${id},${id},2025-01-01 09:00:00,${status},${user},a@example.com,name:Mug: big|product_id:20|sku:|quantity:${n},`,
      ),
    ),
  ],
  [
    "WebToffee, lines in rows",
    lines(
      "order_id,order_date,status,customer_id,item_product_id,item_name,item_sku,item_quantity",
      ...wooOrders.map(([id, status, user, n]) => `${id},2025-01-01 09:00:00,wc-${status},${user},20,Mug,,${n}`),
    ),
  ],
])("WooCommerce: %s", async (_, content) => {
  const items = [
    { id: 1, title: "Hat" },
    { id: 20, title: "Mug" },
  ];
  const { bought, source, events } = await readEvents({ items, events: file(content) });
  expect([source.platform, ...bought]).toEqual(["WooCommerce", "7 20 2", "guest 20 3"]);
  expect(events[0].time).toBe("2025-01-01T09:00:00.000Z");
});

test("Magento: a product's parts count once, and refunded units not at all", async () => {
  const line = (item_id, sku, more = {}) => ({ item_id, product_id: 99, sku, name: sku, qty_ordered: 3, ...more });
  const order = (increment_id, state, items) => ({
    increment_id,
    state,
    base_currency_code: "EUR",
    status: "custom",
    customer_id: 4,
    items,
  });
  const orders = [
    order("001", "complete", [
      line(1, "BOX", { qty_refunded: 1 }),
      line(2, "PART", { parent_item_id: 1 }),
      line(3, "PEN", { qty_canceled: 3 }),
    ]),
    order("002", "closed", [line(4, "INK")]),
    order("003", "pending_payment", [line(5, "INK")]),
  ];
  const rows = orders.flatMap(({ items, ...rest }) => items.map((item) => ({ ...rest, ...item })));
  for (const content of [JSON.stringify({ items: orders, total_count: 3 }), jsonLines(rows)]) {
    const { bought, source } = await readEvents({ events: file(content) });
    expect([source.platform, ...bought]).toEqual(["Magento", "4 BOX 2"]);
  }
});

test("GA4: nested items, sessions from parameters, and a refund by transaction", async () => {
  let second = 0;
  const event = (event_name, user_pseudo_id, ids, transaction_id = "(not set)", more = {}) => ({
    event_date: "20250101",
    event_timestamp: String((Date.UTC(2025, 0, 1) + 1000 * second++) * 1000),
    event_name,
    user_pseudo_id,
    event_params: [{ key: "ga_session_id", value: { int_value: "1735689600" } }],
    ecommerce: { transaction_id },
    items: ids.map((item_id) => ({ item_id, item_name: `Item ${item_id}`, item_variant: "(not set)" })),
    ...more,
  });
  const rows = [
    event("view_item", "1.1", ["a"]),
    event("view_item_list", "1.1", ["a", "b", "c"]),
    event("add_to_cart", "1.1", ["a"]),
    event("begin_checkout", "1.1", ["a"]),
    event("purchase", "1.1", ["a", "b"], "T1", { user_id: "ann" }),
    event("purchase", "2.2", ["c"], "T2"),
    event("refund", "3.3", [], "T2"),
    event("purchase", "2.2", ["d"]),
  ];
  const pages = Array.from({ length: 1_100 }, () => event("page_view", "9.9", []));
  const { events, source, corpus } = await readEvents({ events: file(jsonLines([...pages, ...rows])) });
  expect(source).toMatchObject({ platform: "Google Analytics 4", kept: 5, read: 1_109 });
  expect(events.map(({ type, item, user, session, order }) => [type, item, user, session, order])).toEqual([
    ["view", "a", "ann", 0, -1],
    ["cart", "a", "ann", 0, -1],
    ["purchase", "a", "ann", 0, 0],
    ["purchase", "b", "ann", 0, 0],
    ["purchase", "d", undefined, 1, -1],
  ]);
  expect([events[0].time, corpus.items[0].title]).toEqual(["2025-01-01T00:00:00.000Z", "Item a"]);
});

test("Segment: track calls with one product or several, and no other call", async () => {
  const call = (n, type, event, properties) => ({
    messageId: `m${n}`,
    anonymousId: "x",
    userId: n > 2 ? "ann" : null,
    timestamp: `2025-01-01T00:0${n}:00.000Z`,
    type,
    event,
    properties,
  });
  const products = [
    { product_id: "a", sku: "A-1", quantity: 2 },
    { product_id: "b", sku: "B-1", quantity: 1 },
  ];
  const rows = [
    call(1, "page", undefined, { name: "Home", product_id: "a" }),
    call(2, "track", "Product Viewed", { product_id: "a", name: "Mug" }),
    call(2, "track", "Product Viewed", { product_id: "a", name: "Mug" }),
    call(3, "track", "Checkout Started", { order_id: "1", products }),
    call(4, "track", "Order Completed", { order_id: "1", products }),
    call(5, "track", "Order Refunded", { order_id: "1", products: products.slice(1) }),
  ];
  const { events, bought, source } = await readEvents({ events: file(jsonLines(rows)) });
  expect([source.platform, events.length, events[0].user, ...bought]).toEqual(["Segment", 2, "ann", "ann a 2"]);
});

test("Amazon Personalize: seconds since 1970, and its event types", async () => {
  const content = lines(
    "USER_ID,ITEM_ID,TIMESTAMP,EVENT_TYPE,EVENT_VALUE",
    "0,a,1735689600,View,",
    "0,a,1735689660,Purchase,9.5",
    "0,b,1735689720,rating,1",
  );
  const { events, source } = await readEvents({ events: file(content) });
  expect(source.platform).toBe("Amazon Personalize");
  expect(events).toMatchObject([
    { type: "view", user: "0", time: "2025-01-01T00:00:00.000Z" },
    { type: "purchase", quantity: 1 },
  ]);
});

test("--column names fields of any export, also inside a list", async () => {
  const events = [
    {
      who: "u",
      basket: [
        { ref: "a", n: 2 },
        { ref: "b", n: 1 },
      ],
    },
  ];
  const columns = { "events.user": "who", "events.item": "basket.ref", "events.quantity": "basket.n" };
  expect((await readEvents({ events, columns })).bought).toEqual(["u a 2", "u b 1"]);
});

test("WooCommerce: deleted products do not become one product 0", async () => {
  const order = (id, name) => ({ id, order_key: "k", customer_id: 3, line_items: [{ product_id: 0, name }] });
  const { bought } = await readEvents({ events: [order(1, "Old hat"), order(2, "Old mug")] });
  expect(bought).toEqual(["3 Old hat 1", "3 Old mug 1"]);
});

test("Magento: parts and cancelled units are found under headers written as words", async () => {
  const header = "Increment ID,Customer ID,SKU,Qty Ordered,Qty Canceled,Parent Item ID";
  const events = file(lines(header, "1,4,BOX,1,0,", "1,4,PART,1,0,1", "1,4,PEN,1,1,"));
  expect((await readEvents({ events })).bought).toEqual(["4 BOX 1"]);
});

test("WooCommerce's table of order lines: a negative quantity is a refund", async () => {
  const events = file(lines("order_id,product_id,customer_id,product_qty", "10,7,3,2", "10,8,3,1", "11,7,3,-2"));
  expect((await readEvents({ events })).bought).toEqual(["3 8 1"]);
});
