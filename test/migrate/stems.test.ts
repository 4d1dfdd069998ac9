import { expect, test } from "vitest";
import { wordsOfStem } from "../../indexer/migrate/stems.js";
import { termOf } from "../../plugin/text/terms.js";

// Each stem is what release 0.1.0 stored for the word.
test.each([
  ["university", "univers", "en"],
  ["agreed", "agre", "en"],
  ["größe", "groß", "de"],
  ["l'université", "luniversit", "fr"],
  ["dell'acqua", "dellacqua", "it"],
  ["подарочный", "подарочныи", "ru"],
  ["고양이가", "고양이가", "ko"],
])("a query for %s matches a word rebuilt from its stem", (word, stem, language) => {
  expect(wordsOfStem(stem, language).map((each) => termOf(each))).toContain(termOf(word));
});

test("an English stem gives one word", () => {
  expect(wordsOfStem("select", "en")).toEqual(["select"]);
});
