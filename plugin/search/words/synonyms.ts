import { termsOf } from "../../text/terms.js";

/** The most words in a phrase that is looked up. */
export const MAX_PHRASE = 4;

/** The spellings of a unit, by each of them. They stand for each other only after a number. */
export const MEASURE_UNITS = new Map(
  [
    "in inch inches, ft foot feet, yd yard yards, lb lbs pound pounds, oz ounce ounces, gal gallon gallons",
    "mm millimeter millimeters millimetre millimetres, cm centimeter centimeters centimetre centimetres",
    "m meter meters metre metres, l liter liters litre litres, ml milliliter millilitre",
    "g gram grams gramm, kg kilo kilos kilogram kilograms kilogramm, w watt watts, v volt volts, amp amps ampere",
    "mb megabyte megabytes, gb gigabyte gigabytes, tb terabyte terabytes",
  ]
    .flatMap((line) => line.split(", "))
    .flatMap((unit) => unit.split(" ").map((spelling, _, all): [string, string[]] => [spelling, all])),
);

/** By a phrase's terms, joined with spaces: the terms of each phrase that it also stands for. */
export type Synonyms = Map<string, string[][]>;

/**
 * Reads the format of Solr's and Elasticsearch's synonym files. Phrases between commas stand for each other, and those
 * before `=>` stand for those after it. A phrase always stands for itself too. `#` starts a line of comment.
 */
export function parseSynonyms(text: string, language: string): Synonyms {
  const synonyms: Synonyms = new Map();
  for (const line of text.split("\n")) {
    if (line.trimStart().startsWith("#")) continue;
    const [from, to = from] = line.split("=>").map((side) =>
      side
        .split(",")
        .map((phrase) => termsOf(phrase, language))
        .filter(({ length }) => length > 0),
    );
    for (const key of from.map((terms) => terms.join(" "))) {
      synonyms.set(key, [...(synonyms.get(key) ?? []), ...to.filter((terms) => terms.join(" ") !== key)]);
    }
  }
  return synonyms;
}
