import { expect, test } from "vitest";
import { corpusLanguage } from "../../indexer/corpus/language.js";
import { Compounds, mayBeCompound } from "../../plugin/search/words/compounds.js";
import { WordParts } from "../../plugin/search/words/word-parts.js";
import { parseLanguage, STEMMED_LANGUAGES } from "../../plugin/text/language.js";
import { foldAccents, termOf, termsOf } from "../../plugin/text/terms.js";
import { tokenize } from "../../plugin/text/tokens.js";

test.each([
  ["en", "battery batteries battery's"],
  ["en", "L'Oréal loreal"],
  ["en", "l'aspirateur aspirateur"],
  ["en", "냄비 냄비가 냄비에서는"],
  ["de", "Mühle Muehle Muhle Mühlen"],
  ["de", "Größe Groesse Größen"],
  ["fr", "l'étagère étagères etagere d’étagères"],
  ["fr", "rayé rayée rayées rayee"],
  ["fr", "l'eau eau"],
  ["es", "pantalón pantalones pantalon"],
  ["it", "dell'olio olio"],
  ["it", "scarpa scarpe"],
  ["pt", "botão botões botao"],
  ["nl", "stoel stoelen"],
  ["sv", "väska väskor"],
  ["ru", "красный красная красные"],
  ["ru", "phone phones"],
  ["el", "καρέκλα καρέκλες ΚΑΡΕΚΛΑ"],
  ["ko", "고양이 고양이가 고양이를"],
  ["ko", "옷 옷을 옷은 옷이 옷으로도"],
  ["pl", "łóżko lozko"],
])("in %s, one term stands for %s", (language, words) => {
  expect([...new Set(termsOf(words, language))]).toHaveLength(1);
});

test.each([
  ["en", "poet pot"],
  ["de", "Feuer Feur"],
  ["ko", "사과 사 가을 가"],
  ["en", "c c++ c#"],
])("in %s, %s stay apart", (language, words) => {
  expect(new Set(termsOf(words, language)).size).toBe(words.split(" ").length);
});

test("every language's stemmer loads, and leaves something of any word", () => {
  for (const language of STEMMED_LANGUAGES.keys())
    for (const word of ["a", "64gb", "é", "ы", "ς", "ال", "constructor"])
      expect(termOf(word, language)).toMatch(/^\S+$/);
});

const compoundsOf = (text, language) => {
  const words = tokenize(text).map(foldAccents).filter(mayBeCompound);
  const compounds = new Compounds([new WordParts(words)], (term) => termsOf(text, language).includes(term), language);
  const wordOf = (term) => text.split(" ").find((word) => termsOf(word, language)[0] === term);
  const containing = (word) => compounds.containing(word);
  return {
    ending: (word) => containing(word).flatMap(({ term, isHead }) => (isHead ? wordOf(term) : [])),
    starting: (word) => containing(word).flatMap(({ term, isHead }) => (isHead ? [] : wordOf(term))),
    split: (word) => compounds.split(word)?.map(wordOf),
  };
};

test("a German word finds the compounds that hold it, and a compound its parts", () => {
  const shop = compoundsOf(
    "Pfeffermühle Tisch Esszimmertisch praktisch Tischlampe Arbeit Tee Teekanne Kanne Weizenbier",
    "de",
  );
  expect(shop.ending("mühlen")).toEqual(["Pfeffermühle"]);
  expect(shop.ending("tische")).toEqual(["Esszimmertisch"]);
  expect(shop.starting("tisch")).toEqual(["Tischlampe"]);
  expect(shop.ending("bier")).toEqual(["Weizenbier"]);
  expect(shop.ending("kanne")).toEqual(["Teekanne"]);
  expect(shop.split("arbeitstische")).toEqual(["Arbeit", "Tisch"]);
  expect(shop.split("nachttisch")).toBeUndefined();
});

test("in an English shop, only a word that it lacks is sought inside others", () => {
  const shop = compoundsOf("Pfeffermühle Löffel light flashlight", "en");
  expect(shop.ending("muehle")).toEqual(["Pfeffermühle"]);
  expect(shop.ending("loeffel")).toEqual(["Löffel"]);
  expect(shop.ending("light")).toEqual([]);
});

test.each([
  ["de", "Wasserkocher aus Edelstahl;Bratpfanne mit Deckel;Nike Air Herren Laufschuhe;Regenjacke für Kinder"],
  ["fr", "Cafetière italienne;Bouilloire électrique;Chaise en bois;Poêle à frire"],
  ["es", "Zapatillas de correr;Camiseta de algodón;Pantalón vaquero;Mesa de madera"],
  ["ru", "Чайник электрический;Сковорода с крышкой;Красные кроссовки"],
  ["en", "Stainless Steel Kettle;Crème Brûlée Torch;Running Shoes;Oak Dining Table"],
  ["en", "X1;Y2"],
  ["en", ""],
])("the language %s is found from the titles %s", async (language, titles) => {
  const items = titles.split(";").map((title) => ({ title }));
  expect(await corpusLanguage({ items, reviews: { count: 0 }, documents: { count: 0 } })).toBe(language);
});

test("a language is given by code, locale or name, and anything else is refused", () => {
  expect(["DE", "pt-BR", "French", "nb_NO", "pl"].map(parseLanguage)).toEqual(["de", "pt", "fr", "no", "pl"]);
  for (const given of ["", "xx", "gibberish"]) expect(() => parseLanguage(given)).toThrow(/is not a language/);
});

test("a Korean noun finds its compounds, whatever their particles", () => {
  expect(compoundsOf("전기주전자가 주전자 냄비", "ko").ending("주전자를")).toEqual(["전기주전자가"]);
});
