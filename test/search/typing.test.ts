import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { editDistance, storeWords, WordList } from "../../plugin/search/words/word-list.js";
import { idsOf } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { scratchDirectory, storesUnderTest } from "../support/stores.js";
import { HARDWARE } from "./hardware.js";

describe.each(storesUnderTest)("what shoppers type, on $name", (store) => {
  let engine;
  const find = (query, more = {}) => engine.search({ query, ...more });
  const suggested = async (query, more = {}) =>
    (await engine.suggest({ query, ...more })).suggestions.map(({ text }) => text);

  beforeAll(async () => {
    const synonyms = join(scratchDirectory(), "synonyms.txt");
    writeFileSync(synonyms, "# furniture\nsofa, couch\nusb stick, pendrive => flash drive\n");
    const items = HARDWARE.map((item) => (item.id === "kettle" ? { ...item, barcode: "5012345678900" } : item));
    ({ engine } = await openShop({ items, synonyms }, store));
  });

  test.each([
    ["a missing letter", "wheelbarow", "barrow"],
    ["swapped letters", "jakcet moss", "JK7"],
    ["two typos in a long word", "weelbarow", "barrow"],
    ["a typo that the other word settles", "oak xettle", "settle"],
    ["the same typo beside another word", "aurora xettle", "kettle"],
    ["a typo that makes another word", "aurora settle", "kettle"],
    ["an unfinished word", "copper elb", "ZB.0731-20"],
    ["joined words", "workbench", "bench"],
    ["a word without its hyphen", "vneck", "neck"],
    ["a split word", "wheel barrow", "barrow"],
    ["a unit set apart", "32 GB", "small"],
    ["a unit joined", "256gb", "large"],
    ["a unit spelt out", "60 watt bulb", "bulb"],
    ["a unit in full", "50 feet", "hose"],
    ["an id", "jk7", "JK7"],
    ["an id with its punctuation", "ZB.0731-20", "ZB.0731-20"],
    ["an id without it", "zb073120", "ZB.0731-20"],
    ["a barcode", "5012345678900", "kettle"],
    ["a barcode among words", "ean 5012345678900", "kettle"],
    ["a year that is also an id", "kettle 2031", "kettle"],
    ["the exact word", "hunter", "one"],
    ["the exact plural", "hunters", "many"],
    ["a language's name", "f#", "sharp"],
    ["the end of a compound", "muehle", "grinder"],
    ["words side by side", "garden hose", "hose"],
    ["a possessive without its apostrophe", "baker s", "rack"],
    ["the same, joined to the word before", "tallbaker s", "rack"],
    ["a synonym", "sofas", "couch"],
    ["a synonym of two words", "usb stick 256", "large"],
    ["a typo in a description's word", "walnutt", "kettle"],
    ["a typo in an attribute", "nordhuas", "couch"],
  ])("%s: %s", async (_, query, id) => {
    expect(idsOf(await find(query))[0]).toBe(id);
  });

  test("an s that has just been typed is not taken for the plural of the word before", async () => {
    expect((await find("garden s")).understood.corrected).not.toContainEqual({ from: "garden s", to: "garden" });
  });

  test("a word that the shop has is not taken for a typo", async () => {
    expect(idsOf(await find("kettle"))).toEqual(["kettle"]);
  });

  test("the answer says what was corrected and what was ignored", async () => {
    expect((await find("gardn workbench qqqq")).understood).toEqual({
      words: ["garden", "work", "bench"],
      corrected: [
        { from: "gardn", to: "garden" },
        { from: "workbench", to: "work bench" },
      ],
      ignored: ["qqqq"],
    });
    expect((await find("wheel barrow")).understood.corrected).toEqual([{ from: "wheel barrow", to: "wheelbarrow" }]);
    expect((await find("32 gb")).understood.words).toEqual(["32gb"]);
    expect((await find("aurora settle")).understood.corrected).toEqual([{ from: "settle", to: "kettle" }]);
    expect((await find("tallbaker s")).understood.words).toEqual(["tall", "baker's"]);
    expect((await find("jk7")).understood).toMatchObject({ corrected: [], ignored: [] });
  });

  test("a barcode is not shown", async () => {
    const { items } = await find("5012345678900");
    expect(items).toMatchObject([{ reason: { domain: "id" } }]);
    expect(JSON.stringify(items)).not.toContain("5012345678900");
  });

  test("each word is credited to the field that holds it, with offsets", async () => {
    expect((await find("walnut ketle")).items[0].reason).toMatchObject({
      matches: [
        { word: "walnut", field: "description" },
        { word: "kettle", field: "title", offsets: [[7, 13]] },
      ],
      quote: "The lid is walnut.",
      quoteSource: { field: "description", offsets: [[11, 17]] },
    });
    expect((await find("velvet nordhaus walnut")).items[0].reason.matches).toEqual([
      { word: "velvet", field: "title", offsets: [[0, 6]] },
      { word: "nordhaus", field: "attributes", attribute: "brand", value: "Nordhaus", offsets: [[0, 8]] },
    ]);
  });

  test("suggestions complete the last word, then the phrase, among items that pass the rules", async () => {
    expect((await suggested("gar")).slice(0, 2)).toEqual([
      "garden",
      expect.stringMatching(/^garden (hose|work|wheelbarrow)$/),
    ]);
    expect(await suggested("gardn w")).toEqual(expect.arrayContaining(["garden work", "garden wheelbarrow"]));
    expect(await suggested("garden w", { filter: { price: { lt: 100 } } })).toEqual(["garden wheelbarrow"]);
    expect(await suggested("flash ")).toEqual(["flash drive"]);
    expect(await suggested("gewu")).toEqual(["gewürzmühle"]);
    expect(await suggested("waln")).toEqual(["walnut"]);
    for (const query of ["", "qqqq", "oak gard"]) expect(await suggested(query)).toEqual([]);
  });

  test("a new item is forgiven and suggested at once, and a renamed one loses its old words", async () => {
    await engine.putItem({ item: "NEW-1", fields: { title: "Bamboo Trellis" } });
    await engine.putItem({ item: "barrow", fields: { title: "Garden Cart" } });
    for (const query of ["bambo trelis", "trel", "new1"]) expect(idsOf(await find(query))).toEqual(["NEW-1"]);
    expect(await suggested("bam")).toEqual(["bamboo", "bamboo trellis"]);
    expect(await find("wheelbarow")).toMatchObject({ total: 0, understood: { corrected: [] } });
    expect(idsOf(await find("garden cart"))[0]).toBe("barrow");
  });
});

test("the quick search for near words misses none", () => {
  const word = fc.string({ unit: fc.constantFrom(..."abcdq1é"), minLength: 1, maxLength: 6 });
  const plain = (a, b) => {
    if (!a || !b) return a.length + b.length;
    const swapped = a[0] === b[1] && a[1] === b[0] ? 1 + plain(a.slice(2), b.slice(2)) : 9;
    return Math.min(
      swapped,
      1 + plain(a.slice(1), b),
      1 + plain(a, b.slice(1)),
      +(a[0] !== b[0]) + plain(a.slice(1), b.slice(1)),
    );
  };
  fc.assert(
    fc.property(fc.array(word), word, fc.constantFrom(1, 2), (words, typed, edits) => {
      const list = new WordList(
        storeWords(
          words.map((written) => ({ written, count: 1, holders: [] })),
          "en",
        ),
      );
      const { folded } = list.stored;
      const found = list.near(typed, edits).map((index) => folded[index]);
      const keepsAnEnd = (other) =>
        other[0] === typed[0] || (edits === 1 && (typed.length > 2 || other.at(-1) === typed.at(-1)));
      expect(found.sort()).toEqual(folded.filter((other) => plain(typed, other) <= edits && keepsAnEnd(other)));
      for (const other of folded) expect(editDistance(typed, other, 9)).toBe(plain(typed, other));
    }),
    { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 60) },
  );
});
