import { beforeAll, describe, expect, test } from "vitest";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const GERMAN = "Der Wasserkocher von Aurora ist wirklich schön und kocht das Wasser sehr schnell für unseren Tee.";
const ENGLISH = "This Aurora kettle is great and boils the water quickly for our morning tea.";
const items = [
  ...[1, 2, 3].map((n) => ({ id: `card-${n}`, title: `Voucher ${n}`, description: "One voucher for every store." })),
  ...["mug", "cup", "tray", "bowl", "kettle", "boiler"].map((id) => ({ id, title: id })),
  { id: "shirt", title: "Plain T-Shirt" },
];
const reviews = [
  ...["mug", "cup"].map((item) => ({
    user: item,
    item,
    text: "The glaze is lovely and keeps a great shine for years.",
  })),
  { user: "ann", item: "kettle", rating: 5, text: ENGLISH },
  { user: "jan", item: "boiler", rating: 5, text: GERMAN },
  { user: "bob", item: "shirt", rating: 1, text: "Shrank at once." },
].map((review) => ({ rating: "", ...review }));
const documents = [
  { domain: "review", items: ["tray"], text: "The varnish is terrible and peeled off in a week." },
  { domain: "review", items: ["bowl"], text: "The varnish is beautiful and makes the wooden grain shine." },
];

describe.each(storesUnderTest)("search's quotes on $name", (store) => {
  let engine;
  const quotes = async (query, more) =>
    (await engine.search({ query, ...more })).items.flatMap(({ reason }) => reason.quote ?? []);

  beforeAll(async () => {
    ({ engine } = await openShop({ items, reviews, documents }, store));
  });

  test("a list repeats neither a description nor a review without a rating", async () => {
    expect(await quotes("voucher")).toEqual([items[0].description]);
    expect(await quotes("glaze")).toEqual([reviews[0].text]);
  });

  test("a complaint is not quoted from a document of the domain review either", async () => {
    expect(await quotes("varnish")).toEqual([documents[1].text]);
    expect((await engine.search({ query: "grain" })).items[0].reason.words).toEqual(["grain"]);
  });

  test("language picks among reviews, and among such documents", async () => {
    expect(await quotes("aurora", { language: "de" })).toEqual([GERMAN]);
    expect(await quotes("aurora", { language: "en" })).toEqual([ENGLISH]);
    expect(await quotes("varnish", { language: "de" })).toEqual([]);
  });

  test("nobody is quoted their own review", async () => {
    expect(await quotes("aurora", { user: "jan" })).toEqual([ENGLISH]);
  });

  test("a word's offsets do not overlap", async () => {
    const [{ reason }] = (await engine.search({ query: "tshirt" })).items;
    expect(reason.matches).toEqual([{ word: "t shirt", field: "title", offsets: [[6, 13]] }]);
  });
});
