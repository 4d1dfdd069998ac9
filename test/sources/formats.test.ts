import { join } from "node:path";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { INPUT_LIMITS } from "../../indexer/sources/formats/row.js";
import { file, filler, folder, jsonLines, lines, read, readFile } from "./files.js";

const rows = [
  { user: "zoë", item: "007", rating: 4.5, text: 'Très bien, it’s "good"\nfor 5 €' },
  { user: "42", item: "a/b c", rating: 2, text: "Broke; sent back" },
];
const csv = lines(
  "user,item,rating,text",
  'zoë,007,4.5,"Très bien, it’s ""good""\nfor 5 €"',
  "42,a/b c,2,Broke; sent back",
);
const semicolons = lines(
  "User;Item;Rating;Text",
  'zoë;007;4,5;"Très bien, it’s ""good""\nfor 5 €"',
  '42;a/b c;2;"Broke; sent back"',
);

describe("a file gives the clean result", () => {
  test.each<[string, string | Uint8Array]>([
    ["as CSV", csv],
    ["as JSON Lines", jsonLines(rows)],
    ["as JSON Lines with commas at the ends", jsonLines(rows).replaceAll("}\n", "},\n")],
    ["as a JSON array", JSON.stringify(rows)],
    ["as an indented JSON array", JSON.stringify(rows, null, 2)],
    ["as indented objects side by side", rows.map((row) => JSON.stringify(row, null, 2)).join("\n")],
    ["as an API's answer", JSON.stringify({ page: 1, reviews: rows })],
    ["as an indented answer", JSON.stringify({ page: 1, reviews: rows }, null, 2)],
    ["as TSV", semicolons.replace(/;(?! )/g, "\t")],
    ["with semicolons and decimal commas", semicolons],
    ["with a space after each comma", csv.replace(/,(?! )/g, ", ")],
    ["with a space after commas before bare cells", csv.replace(/,(?![ "])/g, ", ")],
    ["gzipped", gzipSync(csv)],
    ["with a byte-order mark", `\ufeff${csv}`],
    ["as JSON with a byte-order mark", `\ufeff${JSON.stringify(rows)}`],
    ["in UTF-16", iconv.encode(csv, "utf16le", { addBOM: true })],
    ["in big-endian UTF-16", iconv.encode(csv, "utf16be", { addBOM: true })],
    ["in UTF-16 without a mark", iconv.encode(csv, "utf16le")],
    ["in Windows-1252", iconv.encode(csv, "windows-1252")],
    ["with Windows line ends", csv.replaceAll("\n", "\r\n")],
    ["with old Mac line ends", csv.replaceAll("\n", "\r")],
    ["with a title above the header", `Reviews, all of them\nExported on,Monday\n\n${csv}`],
    ["with a quoted word in its title", `"Best" reviews of the year\n${csv}`],
    ["with Excel's sep line", `sep=;\n${semicolons}`],
    ["with empty rows and no last line end", `${csv.replace("42,", ",,,\n\n42,")}`.trimEnd()],
    ["with its header twice", csv.replace("42,", "user,item,rating,text\n42,")],
  ])("%s", async (_, content) => {
    const { reviews, report } = await readFile(content);
    expect(reviews).toEqual(rows);
    expect(report).toMatchObject({ read: 2, kept: 2, badRows: [] });
  });
});

test.each(["utf8", "windows-1252"])("one accent far into an English file is read from %s", async (encoding) => {
  const prose = "This is the best thing that I have had in the house and it is still going";
  const body = filler(3_000).map(({ user, item, rating }) => `${user},${item},${rating},${prose}`);
  const { reviews } = await readFile(iconv.encode(lines("user,item,rating,text", ...body, "z,i,5,crème"), encoding));
  expect(reviews.at(-1)?.text).toBe("crème");
});

test.each(["crème", "Peña", "très bon", "så bra", "non è più", "ação", "Größe", "£5", "naïve café"])(
  "a Windows-1252 file whose only text is %s keeps it",
  async (text) => {
    const { reviews } = await readFile(iconv.encode(lines("user,item,rating,text", `u,i,5,${text}`), "windows-1252"));
    expect(reviews[0].text).toBe(text);
  },
);

test.each([
  ["windows-1251", "Очень хороший товар, пришёл быстро и работает отлично. Всем советую этот магазин"],
  ["Shift_JIS", "とても良い商品でした。すぐに届いて、使いやすいです。また買いたいと思います。"],
])("a file in %s is recognised, and the report says so", async (encoding, text) => {
  const content = lines("user,item,rating,text", ...[1, 2, 3].map((n) => `u${n},i,5,"${text}"`));
  const { reviews, report } = await readFile(iconv.encode(content, encoding));
  expect([reviews[0].text, report.sources[0].encoding]).toEqual([text, encoding]);
});

test("a given encoding is used, and an unknown one is refused", async () => {
  const content = iconv.encode(lines("user,item,rating,text", "u,i,5,č"), "windows-1250");
  expect((await readFile(content, { encoding: "windows-1250" })).reviews[0].text).toBe("č");
  await expect(readFile(content, { encoding: "runes" })).rejects.toThrow('cannot read the encoding "runes"');
});

test("several files of different formats and columns read as one", async () => {
  const { reviews } = await read({
    reviews: [file(lines("Customer ID,SKU,Stars", "42,a,5")), file(jsonLines([{ user: 42, item: "b", rating: 1 }]))],
  });
  expect(reviews).toEqual([
    { user: "42", item: "a", rating: 5 },
    { user: "42", item: "b", rating: 1 },
  ]);
});

test.each([
  ["JSON Lines", '{"user":1234567890123456789,"item":{"id":1234567890123456788},"rating":5}\n'],
  ["a JSON array", '[{"user":1234567890123456789,"item":{"id":1234567890123456788},"rating":5}]'],
  ["CSV", "user,item,rating\n1234567890123456789,1234567890123456788,5\n"],
])("a 19-digit id is kept exactly in %s", async (_, content) => {
  expect((await readFile(content)).reviews).toEqual([
    { user: "1234567890123456789", item: "1234567890123456788", rating: 5 },
  ]);
});

test("quotes in TSV that was written without quoting stay in the text", async () => {
  const texts = ['"Great" is the word', 'a 12" pan', '"Never closed', "plain", '"Hm'];
  const { reviews } = await readFile(lines("item\trating\ttext", ...texts.map((text) => `i\t5\t${text}`)));
  expect(reviews.map(({ text }) => text)).toEqual(texts);
});

describe("a broken line is reported by file, line and field, and the rest is kept", () => {
  test("in CSV, where a quoted cell spans lines", async () => {
    const good = filler(100).map(({ user, item, rating }) => `${user},${item},${rating},"fine"`);
    const bad = ['a,i,5,"two\nlines"', 'b,i,5,"never closed', "c,i,good,x", "d,i,660,x", "e,i,5,too,many"];
    const path = file(lines("user,item,Stars,text", ...bad, ...good));
    const { report, scale } = await read({ reviews: [path] });
    expect(report.badRows.map(({ source, line, field }) => [source, line, field])).toEqual([
      [path, 4, undefined],
      [path, 5, "Stars"],
      [path, 6, "Stars"],
      [path, 7, undefined],
    ]);
    expect(report).toMatchObject({ read: 105, kept: 101, dropped: { "bad row": 4 } });
    expect(scale).toEqual({ min: 1, max: 5 });
  });

  test("in JSON Lines, without repeating what the line holds", async () => {
    const { report } = await readFile(`{"user": "ann@example.com", "it\n\n[1]\n${jsonLines(filler(60))}`);
    expect(report.badRows.map(({ line }) => line)).toEqual([1, 3]);
    expect(report.kept).toBe(60);
    expect(JSON.stringify(report)).not.toContain("ann@");
  });

  test("in an indented array", async () => {
    const content = JSON.stringify([...filler(9), { user: "x", item: "", rating: 1 }], null, 2);
    expect((await readFile(content)).report.badRows).toMatchObject([{ line: 47, field: "item", problem: "is empty" }]);
  });
});

describe("a file is refused with its cause", () => {
  test.each<[string, string | Uint8Array, string]>([
    ["when it is empty", "", "it has no rows"],
    ["when it has a header alone", "user,item,rating\n", "it has no rows"],
    ["when it has no header", "u1,i1,5\nu2,i1,4\n", "add a header row"],
    ["when it is a workbook", Buffer.from("PK\x03\x04 and so on"), "Save it as CSV"],
    ["when its gzip data is cut short", gzipSync(jsonLines(filler(5_000))).subarray(0, 5_000), "cut short"],
    ["when its array is cut short", JSON.stringify(rows).slice(0, -1), "ends in the middle"],
    ["when its array is broken", `[\n${JSON.stringify(rows[0])},\n{oops}]`, "line 3: the JSON is broken"],
    ["when more than 5% of its rows are bad", jsonLines(filler(94)) + "?\n".repeat(6), "6 of 100 rows are bad"],
    ["when every line has a stray quote", `user,item,rating\n${'"a\n'.repeat(50_000)}`, "50000 of 50000 rows"],
  ])("%s", async (_, content, message) => {
    await expect(readFile(content)).rejects.toMatchObject({
      code: "invalid",
      message: expect.stringContaining(message),
    });
  });

  test.each([join(folder, "absent.csv"), folder])("when it is missing or a folder", async (path) => {
    await expect(read({ reviews: [path] })).rejects.toThrow(`Cannot read ${path}`);
  });

  const long = "x".repeat(INPUT_LIMITS.lineLength + 1);
  test.each([
    ["CSV", `item,rating,text\ni,5,${long}\n`],
    ["JSON Lines", `{"item":"i","rating":5}\n{"item":"i","rating":5,"text":"${long}"}\n`],
    ["a JSON array", `[\n{"item":"i","rating":5,"text":"${long}${long}"}]`],
  ])("when a line of %s is past the limit", async (_, content) => {
    await expect(readFile(content)).rejects.toMatchObject({
      code: "too-large",
      message: expect.stringMatching(/line 2: .* lineLength limit/),
    });
  });

  test("when it unpacks to far more than any export does", async () => {
    const blankLines = gzipSync(`${" ".repeat(2 ** 16)}\n`.repeat(16));
    const content = Buffer.concat([gzipSync(jsonLines(rows)), ...Array(100).fill(blankLines)]);
    await expect(readFile(content)).rejects.toThrow("gzipExpansion limit");
  });
});

test("a row of totals is no item, review or event, even in a tiny table", async () => {
  const { items, reviews, events } = await read({
    items: file(lines("id,title,price", "a,Lamp,4", "total,Total Recall,", "Total,,$9.00")),
    reviews: file(lines("user,item,rating", "u,a,4", "TOTAL:,,4")),
    events: file(lines("sku,order_id,quantity", "a,1,2", "Grand Total,,2")),
  });
  expect([items.map(({ id }) => id), reviews.length, events.count]).toEqual([["a", "total"], 1, 1]);
});

test("a feed in XML is refused as such", async () => {
  const items = file(lines('<?xml version="1.0"?>', "<rss><item><g:id>1</g:id></item></rss>"));
  await expect(read({ items })).rejects.toThrow("is XML");
});
