import { describe, expect, test } from "vitest";
import { file, jsonLines, lines, read } from "./files.js";

describe("a catalogue", () => {
  test("has the same attributes as CSV and as JSON", async () => {
    const item = { id: 1, price: 12.5, stock: true, code: "007", genres: ["Jazz", "Folk"], size: { cm: 1200 } };
    const csv = lines("id,price,stock,code,genres,size.cm,note", '1,$12.50,TRUE,007,Jazz|Folk,"1,200",NULL');
    const [fromJson, fromCsv] = [await read({ items: [[item]] }), await read({ items: [file(csv)] })];
    expect(fromCsv.items).toEqual(fromJson.items);
    expect(fromCsv.items[0].attributes).toMatchObject({ price: 12.5, code: "007", "size.cm": 1200 });
  });

  test("reads 15.000 by the rest of its column", async () => {
    const csv = lines("id;price;weight;kg", "a;15.000;15.000;1,250", "b;12,50;12.5;0,5");
    expect((await read({ items: [file(csv)] })).items[0].attributes).toEqual({ price: 15_000, weight: 15, kg: 1.25 });
  });

  test("reads a column of whole thousands by the decimal commas of the other columns", async () => {
    const csv = lines("id;price;stock", "a;12,50;1.200", "b;3,20;35");
    expect((await read({ items: [file(csv)] })).items[0].attributes).toEqual({ price: 12.5, stock: 1200 });
  });

  test("shows only the usual attributes and those that are named", async () => {
    const secret = { cost_price: 1, supplier_url: "x", "Price (wholesale)": 2, brand: { name: "A", margin: 3 } };
    const item = { id: 1, Genres: "Jazz", imageURL: "x", Colour: "red", details: { size: "M" }, ...secret };
    const { publicAttributes } = await read({ items: [[item]], public: ["colour", "details", "season"] });
    expect(publicAttributes).toEqual([
      "Genres",
      "imageURL",
      "Colour",
      "details.size",
      "brand.name",
      "details",
      "season",
    ]);
  });

  test.each([
    [["One.", "", "Two &amp; <i>three</i>."], "One.\nTwo & three."],
    ["<h1>Soft</h1><ul><li>Warm</li><li><a href='/x'>Dry</a></li></ul><script>go()</script>", "Soft\nWarm\nDry"],
    ["Cable <USB-C> &lt; 2 m", "Cable <USB-C> < 2 m"],
    ["['One.', 'Two.']", "One.\nTwo."],
    [`${"<div>".repeat(20_000)}Deep`, undefined],
  ])("makes descriptions plain text, case %#", async (description, plain) => {
    expect((await read({ items: [[{ id: 1, description }]] })).items[0].description).toBe(plain);
  });

  test("keeps markup out of public attributes", async () => {
    const item = { id: 1, category: ["Toys &amp; Games"], brand: '<img src="x">', price: ".box{color:red}" };
    expect((await read({ items: [[item]] })).items[0].attributes).toEqual({ category: ["Toys & Games"] });
  });

  test("leaves review text as it was written", async () => {
    const text = " <b>Bold</b> &amp; spaced ";
    expect((await read({ reviews: [[{ item: 1, rating: 5, text }]] })).reviews[0].text).toBe(text);
  });

  test("hides items, and lets a later row replace an earlier one", async () => {
    const paths = [
      file(lines("id,title,hidden", "a,Old,no", "b,Gone,yes")),
      file(jsonLines([{ id: "a", name: "New" }])),
    ];
    const { items, report } = await read({ items: paths });
    expect(items).toEqual([
      { id: "a", title: "New", attributes: {}, inCatalogue: true },
      { id: "b", title: "Gone", attributes: {}, inCatalogue: true, hidden: true },
    ]);
    expect(report).toMatchObject({ dropped: { "repeated item": 1 } });
  });

  test("keeps reviews and documents of other items, and counts them", async () => {
    const inputs = {
      reviews: [[{ item: "b", rating: 5 }]],
      documents: [[{ domain: "request", text: "Any mug", items: ["a", "b", "c"] }]],
    };
    const { items, report } = await read({ ...inputs, items: [[{ id: "a" }]] });
    expect(items.map(({ id, inCatalogue }) => `${id} ${inCatalogue}`)).toEqual(["a true", "b false", "c false"]);
    expect(report.outsideCatalogue).toEqual({ reviews: 1, events: 0, documentReferences: 2 });
    expect((await read(inputs)).items.every(({ inCatalogue }) => inCatalogue)).toBe(true);
  });

  test.each([
    [{ _id: "p1", sku: "S1" }, "p1"],
    [{ _id: "W0tpsmIBdwcYyG50zbta", sku: "S1" }, "S1"],
    [{ _id: "1", product_id: "p1" }, "p1"],
    [{ _id: "1", id: "p1" }, "p1"],
  ])("from an index takes the id of %j to be %s", async (row, id) => {
    expect((await read({ items: [[row]] })).items[0].id).toBe(id);
  });

  test("that is empty is refused", async () => {
    await expect(read({ items: [[]], reviews: [[{ item: "a", rating: 5 }]] })).rejects.toThrow("has no items");
  });
});

describe("documents", () => {
  test("are a complete input, without a scale", async () => {
    const rows = [
      { id: 1, domain: "Request", text: "Old", items: 7 },
      { id: 1, domain: "FAQ", text: "How?", items: [7, "7", "8"] },
      { id: 1, domain: "request", text: "New", items: "7" },
      { id: 2, domain: "request", text: " ", items: "9" },
    ];
    const { documents, scale, items, report } = await read({ documents: [rows] });
    expect(documents).toEqual([
      { domain: "FAQ", text: "How?", items: ["7", "8"] },
      { domain: "request", text: "New", items: ["7"] },
    ]);
    expect([scale, items.length, report.dropped]).toEqual([undefined, 2, { "repeated document": 1, "no text": 1 }]);
  });

  test.each([
    ["a|b", ["a", "b"]],
    ["a; b", ["a", "b"]],
    ["a, b", ["a", "b"]],
    ["a b", ["a", "b"]],
    ['["a", "x,y"]', ["a", "x,y"]],
    ["[1234567890123456789, 7]", ["1234567890123456789", "7"]],
    ["x,y", ["x,y"]],
    ["red mug", ["red mug"]],
  ])("name their items in a cell such as %s", async (cell, ids) => {
    const csv = lines("domain,Wording,items", `request,Any mug,"${cell.replaceAll('"', '""')}"`);
    const items = [[{ id: "a" }, { id: "b" }, { id: "x,y" }]];
    const { documents } = await read({ documents: [file(csv)], items, columns: { "documents.text": "Wording" } });
    expect(documents[0].items).toEqual(ids);
  });

  test("with no text at all are refused, as is no input", async () => {
    await expect(read({ documents: [[{ domain: "request", text: "", items: "a" }]] })).rejects.toThrow("no text: 1");
    await expect(read({})).rejects.toThrow("nothing to learn from");
  });
});
