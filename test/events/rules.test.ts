import { describe, expect, test } from "vitest";
import { textAt } from "../../indexer/corpus/text-column.js";
import { seededRandom } from "../../indexer/numeric/random.js";
import { file, lines } from "../sources/files.js";
import { at, readEvents } from "./read.js";

const read = (events, options?) => readEvents({ events }, options);
const live = (...rows) => ({ liveEvents: rows.map((row) => ({ ...row, time: Date.parse(row.time) })) });

describe("an event's type", () => {
  test("goes by its usual names, is a purchase when absent, and is never guessed", async () => {
    const names = ["click", "Add To Cart", "transaction", "", "scroll", "remove_from_cart", "constructor"];
    const { events, source } = await read(names.map((type, n) => ({ user: "u", item: `i${n}`, type })));
    expect(events.map(({ type }) => type)).toEqual(["view", "cart", "purchase", "purchase"]);
    expect(source).toMatchObject({ read: 7, kept: 4, dropped: { 'of the type "scroll"': 1 } });
  });

  test("a file with nothing to use is refused with the reason", async () => {
    await expect(read([{ item: "a", type: "Shoes" }])).rejects.toThrow(/Shoes.*--column events\.type=/);
    await expect(read(["view", "buy"].map((what) => ({ item: "a", what })))).rejects.toThrow(/"what" seems to hold/);
    await expect(read([{ thing: "a", user: "u" }])).rejects.toThrow(/--column events\.item=/);
  });
});

test.each([
  ["Cancelled by customer", 0],
  ["wc-refunded", 0],
  ["Payment failed", 0],
  ["partially_refunded", 1],
  ["Return requested", 1],
  ["Shipped", 1],
])("an order with the status %s gives %i purchases", async (status, count) => {
  const rows = [
    { item: "a", order: "1", status },
    { item: "b", order: "2", status: "" },
  ];
  expect((await read(rows)).bought).toHaveLength(1 + count);
});

test("quantities are read as spreadsheets and databases write them", async () => {
  const written = ["1.200", "1 200", "2.000", "3.0000", "1,5", "0.250", "n/a"];
  const { events } = await read(written.map((quantity) => ({ item: "a", quantity })));
  expect(events.map(({ quantity }) => quantity)).toEqual([1_200, 1_200, 2, 3, 1.5, 0.25, 1]);
});

describe("returns", () => {
  const sale = (order, day, quantity) => ({ user: "u", item: "a", order, time: at(day), quantity });

  test.each([
    ["a whole return takes the latest earlier purchase", [sale("1", 1, 1), sale("2", 3, 2), sale("C1", 4, -2)], [1]],
    ["a part return leaves the rest", [sale("1", 1, 5), sale("C1", 2, -2)], [3]],
    ["a large one goes on to earlier purchases", [sale("1", 1, 4), sale("2", 2, 2), sale("C1", 3, -3)], [3]],
    ["a later purchase stays", [sale("1", 5, 1), sale("C1", 2, -1)], [1]],
    ["one that names its order takes from that", [sale("1", 1, 1), sale("2", 2, 7), sale("1", 3, -1)], [7]],
    ["one without a quantity takes all", [sale("1", 1, 3), sale("2", 2, 4), { ...sale("", 3), type: "refund" }], [3]],
    ["a repeated one counts once", [sale("1", 1, 3), sale("C1", 2, -1), sale("C1", 2, -1)], [2]],
    ["another customer's takes nothing", [sale("1", 1, 1), { ...sale("C1", 2, -1), user: "v" }], [1]],
    ["a cancelled order takes no other", [sale("1", 1, 1), { ...sale("2", 2, 1), status: "Cancelled" }], [1]],
    [
      "a refund without an item takes its order",
      [sale("1", 1, 1), sale("2", 2, 2), { order: "1", type: "refund" }],
      [2],
    ],
  ])("%s, in either order of the rows", async (_, rows, quantities) => {
    for (const given of [rows, rows.toReversed()]) {
      const { events, source } = await read(given);
      expect(events.map(({ quantity }) => quantity)).toEqual(quantities);
      expect(source.kept).toBe(quantities.length);
    }
  });

  test("a guest's return is found by their visit", async () => {
    const rows = [
      { session: "s", order: "1", item: "a", quantity: 3 },
      { session: "s", item: "a", quantity: -1 },
    ];
    expect((await read(rows)).bought).toEqual(["guest a 2"]);
  });

  test("without times, a return takes the purchase above it", async () => {
    const rows = [1, -1, 3].map((quantity) => ({ user: "u", item: "a", quantity }));
    expect((await read(rows)).bought).toEqual(["u a 3"]);
  });

  test("a returned purchase leaves no user or item behind", async () => {
    const { corpus } = await read([sale("1", 1, 1), sale("C1", 2, -1), { user: "v", item: "b" }]);
    expect([corpus.users, corpus.items.map(({ id }) => id)]).toEqual([["v"], ["b"]]);
  });
});

describe("repeats", () => {
  const random = seededRandom(1);
  const draw = (count) => Math.floor(random() * count);
  const shapes = {
    orders: (n) => ({ user: `u${n % 9}`, order: `o${n % 90}`, item: `i${Math.floor(n / 90)}`, time: at(1, n % 90) }),
    "dated views": (n) => ({ session: `s${draw(9)}`, item: `i${draw(4)}`, type: "view", time: at(1, n) }),
    "undated views": () => ({ session: `s${draw(9)}`, item: `i${draw(4)}`, type: "view" }),
    "rows with ids": (n) => ({ id: `e${n}`, user: `u${draw(9)}`, item: `i${draw(4)}` }),
    "nameless sales": () => ({ item: `i${draw(4)}`, time: at(1 + draw(3)) }),
  };

  test.each(Object.keys(shapes))("%s all count, and an overlapping export adds none", async (shape) => {
    const rows = Array.from({ length: 300 }, (_, n) => shapes[shape](n));
    const { events } = await read(rows);
    expect(events).toHaveLength(300);
    expect((await read([rows, rows.slice(100)])).events).toEqual(events);
  });

  test("a later export's cancellation undoes the order, and leaves the variant that was kept", async () => {
    const items = [file(lines("Handle,Title,Variant SKU,Option1 Value", "coat,Coat,C-M,M", "coat,,C-L,L"))];
    const line = (sku, order, status = "") => ({ user: "u", order, sku, status, quantity: 2 });
    const older = [line("C-M", "1"), line("C-L", "1"), line("C-M", "2")];
    expect((await readEvents({ items, events: older })).bought).toEqual(["u coat 4", "u coat 2"]);
    const newer = [line("C-M", "1", "returned"), line("C-L", "1"), line("C-M", "2", "refunded")];
    expect((await readEvents({ items, events: [older, newer] })).bought).toEqual(["u coat 2"]);
  });

  test.each([
    ["its id", { id: "e1", user: "u", type: "view" }, { time: at(2) }, 1],
    ["its order", { order: "#7", user: "u" }, { order: "7", user: "shop-id", time: at(2) }, 1],
    ["its time", { session: "s", type: "view" }, { time: at(1, 2) }, 1],
    ["nothing, an hour later", { session: "s", type: "view" }, { time: at(1, 60) }, 2],
    ["its time, under another order id", { order: "7", user: "u" }, { order: "5507" }, 1],
    ["nothing, as another type", { user: "u", type: "view" }, { type: "cart" }, 2],
  ])("a live event is known in an export by %s", async (_, row, change, count) => {
    const exported = { item: "a", type: "purchase", time: at(1), ...row };
    expect((await read([exported], live({ ...exported, ...change }))).events).toHaveLength(count);
  });

  test("one exported row stands for only one live event", async () => {
    const view = (minute) => ({ item: "a", type: "view", user: "u", time: at(1, minute) });
    expect((await read([view(0)], live(view(0), view(1)))).events).toHaveLength(2);
    expect((await read([view(0)], live(view(1), view(2)))).events).toHaveLength(2);
    const sale = (order) => ({ ...view(0), type: "purchase", order });
    expect((await read([sale("1")], live(sale("1"), sale("2")))).events).toHaveLength(2);
  });
});

describe("users", () => {
  const order = { item: "a", customer_id: 7, email: "Ann@Example.com", name: "Ann Lee" };

  test("are the reviewers, by the kind of id that the reviews use", async () => {
    for (const user of ["7", "ann@example.com"]) {
      const { corpus } = await readEvents({ reviews: [{ user, item: "a", rating: 5 }], events: [order] });
      expect([corpus.users, corpus.events.user[0], corpus.reviews.count]).toEqual([[user], 0, 1]);
    }
  });

  test("are never known by name", async () => {
    const { corpus } = await read([{ item: "a", customer: "Ann Lee", name: "Ann Lee", customer_name: "Ann Lee" }]);
    expect(JSON.stringify([corpus.users, corpus.items])).not.toContain("Ann");
  });

  test("own the visit in which they sign in, and do not share an order or a visit that has the same number", async () => {
    const { events, corpus } = await read([
      { item: "a", type: "view", session: "1" },
      { item: "b", session: "1", order: "1", user: "u" },
      { item: "b", session: "1", order: "1", user: "v" },
    ]);
    expect(events.map(({ user }) => user)).toEqual(["u", "u", "v"]);
    expect(corpus.events).toMatchObject({ sessions: 2, orders: 2 });
  });

  test("many sessions stay apart", async () => {
    const rows = Array.from({ length: 40_000 }, (_, n) => ({ item: "a", type: "view", session: String(n % 20_000) }));
    const { events } = await read(rows);
    expect(events.every(({ session }, n) => session === n % 20_000)).toBe(true);
  });

  test("who were erased lose their visits and their searches too", async () => {
    const rows = [
      { item: "a", type: "view", session: "1", query: "private matter" },
      { item: "b", session: "1", user: "gone" },
      { item: "c", user: "u", query: "red mug" },
      { item: "c", user: "v", query: "red mug" },
    ];
    const { corpus } = await read(rows, { erasedEvents: (user) => (user === "gone" ? () => true : undefined) });
    expect(corpus.users).toEqual(["u", "v"]);
    expect(corpus.documents).toMatchObject({ count: 1, domain: ["request"], items: [[0]] });
    expect([textAt(corpus.documents.text, 0), corpus.items.length]).toEqual(["red mug", 1]);
  });

  test("who were erased keep only the live events that they have posted since", async () => {
    const view = { session: "1", type: "view", time: at(2) };
    const options = live({ ...view, item: "before" }, { ...view, item: "since", user: "gone" });
    const { events } = await read([{ item: "a", session: "1", user: "gone" }], {
      ...options,
      erasedEvents: () => () => true,
    });
    expect(events).toMatchObject([{ item: "since", user: "gone" }]);
  });
});

describe("an accounts export without a catalogue", () => {
  const invoices = file(
    lines(
      "InvoiceNo,StockCode,Description,Quantity,InvoiceDate,CustomerID",
      "1,P1,wet and damaged,1,2025-01-01 09:00:00,",
      "2,P1,BLUE VASE,2,2025-01-02 09:00:00,41.0",
      '3,P1,BLUE VASE,"1,200",2025-01-03 09:00:00,42.0',
      "3,P2,DOLL CARRIAGE,1,2025-01-03 09:00:00,42.0",
      "3,S1,POSTAGE,1,2025-01-03 09:00:00,42.0",
      "2,S1,,1,2025-01-02 09:00:00,41.0",
      "3,S2,Card fee,1,2025-01-03 09:00:00,42.0",
      "4,P1,lost,-9,2025-01-04 09:00:00,",
    ),
  );

  test("gives items their usual titles, and leaves out postage and fees", async () => {
    const { corpus, bought, source } = await read(invoices);
    expect(corpus.items.map(({ title }) => title)).toEqual(["BLUE VASE", "DOLL CARRIAGE"]);
    expect(bought).toEqual(["guest P1 1", "41 P1 2", "42 P1 1200", "42 P2 1"]);
    expect(source.dropped).toEqual({ "postage or fee": 3, return: 1 });
  });

  test("keeps a charge that the catalogue sells", async () => {
    const { bought } = await readEvents({ events: invoices, items: [{ id: "S2", title: "Gift card" }] });
    expect(bought).toContain("42 S2 1");
  });
});

test("any mix of rows is accounted for, keeps the promises of its columns, and counts once when given twice", async () => {
  for (let seed = 1; seed <= 60; seed++) {
    const random = seededRandom(seed);
    const any = (...values) => values[Math.floor(random() * values.length)];
    const rows = Array.from({ length: 25 }, (_, n) => ({
      id: any("", "", `e${n}`),
      item: any("a", "b"),
      type: any("view", "cart", "purchase", "purchase", "return", "scroll"),
      user: any("", "u", "v"),
      session: any("", "1", "2", "3"),
      order: any("", "1", "2", "3"),
      quantity: any("", 1, 2, -1),
      status: any("", "", "", "", "cancelled"),
      time: seed % 3 ? at(any(1, 2, 3)) : "",
    }));
    const { events, source } = await read(rows);
    expect(source.kept, `seed ${seed}`).toBe(events.length);
    const distinct = (some, keyOf) => new Set(some.map(keyOf)).size;
    for (const group of ["session", "order"]) {
      const some = events.filter((event) => event[group] >= 0);
      expect(distinct(some, (event) => `${event[group]} ${event.user}`)).toBe(distinct(some, (event) => event[group]));
    }
    const lines = events.filter(({ order }) => order >= 0);
    expect(distinct(lines, ({ order, item }) => `${order} ${item}`)).toBe(lines.length);
    expect((await read([rows, rows])).bought.sort(), `seed ${seed}`).toEqual((await read(rows)).bought.sort());
  }
});

test("only a real mark cancels an order", async () => {
  const marks = ["0000-00-00 00:00:00", "Not returned", "0.00", "", "2025-01-02", "Yes", "x"];
  for (const column of ["cancelled_at", "Returned"]) {
    const events = file(lines(`order_id,sku,${column}`, ...marks.map((mark, n) => `${n},i${n},${mark}`)));
    expect((await readEvents({ events })).events.map(({ item }) => item)).toEqual(["i0", "i1", "i2", "i3"]);
  }
});

test("an order export whose type is the product's is refused, and not read as views of watches", async () => {
  const events = file(lines("order_id,sku,type", "1,a,Ring", "2,b,Watch", "3,c,Necklace"));
  await expect(readEvents({ events })).rejects.toThrow("--column events.type=");
  expect((await readEvents({ events, columns: { "events.type": "" } })).bought).toHaveLength(3);
});
