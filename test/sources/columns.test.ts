// A column is trusted only as far as its values bear out its name.
import { describe, expect, test } from "vitest";
import { file, lines, read, readFile } from "./files.js";

const grid = <Row>(people: number, items: number, row: (person: number, item: number) => Row) =>
  Array.from({ length: people * items }, (_, n) => row(n % people, Math.floor(n / people)));
const words = (person: number, item: number) => ({
  rating: 1 + ((person + item) % 5),
  text: `Words ${person} ${item}`,
});

test("an id that repeats names the product, and prefixed columns beat the product's own", async () => {
  const rows = grid(4, 3, (person, item) => ({
    id: `p${item}`,
    title: `Lamp ${item}`,
    reviews: { ...words(person, item), title: "Heading", username: `u${person}` },
  }));
  const { reviews, users } = await read({ reviews: [rows] });
  expect([reviews.length, users.length]).toEqual([12, 4]);
  expect(reviews[0]).toEqual({ user: "u0", item: "p0", rating: 1, title: "Heading", text: "Words 0 0" });
});

test("an id that repeats among guests is no review id", async () => {
  const rows = grid(4, 3, (person, item) => ({ id: item, sku: `s${item}`, ...words(person, item) }));
  expect((await read({ reviews: [rows] })).reviews).toHaveLength(12);
});

test("a nearly empty column loses to a filled one", async () => {
  const rows = grid(5, 4, (person, item) => ({
    email: person + item ? "" : "a@mail.example",
    reviewer: `Person ${person}`,
    item,
    rating: 5,
    text: "",
    body: "Fine",
  }));
  expect((await read({ reviews: [rows] })).report.sources[0].columns).toMatchObject({ user: "reviewer", text: "body" });
});

test("a product's author is not its reviewer, and a review's author is", async () => {
  const books = grid(3, 3, (person, item) => ({ isbn: item, author: `Writer ${item}`, ...words(person, item) }));
  expect(await read({ reviews: [books] })).toMatchObject({ users: [], report: { kept: 9 } });
  const signed = grid(3, 3, (person, item) => ({ isbn: item, author: `Reader ${person}`, ...words(person, item) }));
  expect((await read({ reviews: [signed] })).users).toHaveLength(3);
});

test("one address under many names is many people, and under one person's names it is one", async () => {
  const row = (email: string) => (author: string, n: number) => ({ email, author, item: n % 3, ...words(n, 0) });
  const rows = [
    ...["Ida", "Jon", "Kim", "Lea", "Anonymous"].map(row("help@shop.example")),
    ...["Max", "Max R.", "M. Roth"].map(row("max@mail.example")),
  ];
  const { reviews, users } = await read({ reviews: [rows] });
  expect(reviews).toHaveLength(8);
  expect(users).toEqual([
    ...["Ida", "Jon", "Kim", "Lea"].map((name) => `${name} <help@shop.example>`),
    "max@mail.example",
  ]);
});

test("a row whose item column is empty or unknown joins the catalogue by another", async () => {
  const items = [[{ id: "70", handle: "lamp", sku: "L1" }]];
  const csv = lines("productId,handle,sku,rating", "shopify-70,,,5", "70,,,4", "70,,,4", ",lamp,,3", "99,,L1,2");
  expect((await readFile(csv, { items })).reviews.map(({ item }) => item)).toEqual(Array(5).fill("70"));
});

test("ids that pandas wrote as floats are whole numbers", async () => {
  expect((await readFile(lines("user,item,rating", "17.0,3.0,5"))).reviews).toEqual([
    { user: "17", item: "3", rating: 5 },
  ]);
});

describe("rows that overwrite each other", () => {
  const rows = grid(6, 2, (person, item) => ({ user: "web", item, ...words(person, item) }));

  test("stop the reading where they are many, unless it is forced", async () => {
    await expect(read({ reviews: [rows] })).rejects.toThrow(/10 of 12 rows .*rated again: 10.* user=user, item=item/);
    expect((await read({ reviews: [rows], force: true })).reviews).toHaveLength(2);
  });

  test("do not where they are exact copies", async () => {
    const copies = Array(12).fill("u,i,5,Fine");
    expect((await read({ reviews: [file(lines("user,item,rating,text", ...copies))] })).reviews).toHaveLength(1);
  });
});

test.each([
  ["Rated 2 stars out of five", 2],
  ["Rated 4.5 out of 5", 4.5],
  ["3,0 von 5 Sternen", 3],
  ["5つ星のうち4.0", 4],
])("the rating %s is %d", async (rating, value) => {
  expect((await read({ reviews: [[{ item: "i", rating }]] })).reviews[0].rating).toBe(value);
});

test("a number in other words is no rating", async () => {
  await expect(read({ reviews: [[{ item: "i", rating: "I bought 2 of them" }]] })).rejects.toThrow("is not a number");
});

test.each(["Kindle Customer", "AliExpress Shopper", "Anonym", "Anónimo"])("%s is no one person", async (author) => {
  const { reviews, users } = await read({ reviews: [grid(3, 1, (n) => ({ author, item: "a", ...words(n, 0) }))] });
  expect([reviews.length, users]).toEqual([3, []]);
});

test("a file that only looks like Okendo's keeps its user ids", async () => {
  const csv = lines("user_id,product_id,name,body,rating,date_created", "7,a,Ann,Good,5,", "8,a,Ann,Poor,2,");
  expect((await readFile(csv)).users).toEqual(["7", "8"]);
});
