// Turns a word into its term, the key that its inflected forms share. Accents are folded before stemming, so a word
// typed without them always has the same term.

import { createRequire } from "node:module";
import { stemmer as porter } from "stemmer";
import { withoutParticles } from "./korean.js";
import { STEMMED_LANGUAGES } from "./language.js";
import { memoised } from "./memoised.js";
import { tokenize } from "./tokens.js";

type Stemmer = (word: string) => string;

/** ASCII without an apostrophe. */
const PLAIN = /^[\0-&(-\x7f]*$/;
/** The letters that Unicode does not take apart into a plain letter and a mark. */
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" };

/** Without apostrophes and the accents of Latin, Greek and Cyrillic letters, which people leave out when they search. */
export function foldAccents(word: string): string {
  if (PLAIN.test(word)) return word;
  return word
    .normalize("NFD")
    .replace(/[\u0300-\u036f]|['ßæœøłđı]/g, (character) => PLAIN_LETTERS[character] ?? "")
    .normalize("NFC");
}

/** Reads ae, oe and ue as umlauts, which fold to a, o and u. Those of "Feuer" and "Quelle" are none. */
export function foldUmlauts(word: string): string {
  return word.replace(/(?<=[ao]|(?<![aeq])u)e/g, "");
}

const ELIDED = /^(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|un|(?:d[ae]|ne|su|a|que)ll|quest)'(?=.{2})/;
const ELIDING_LANGUAGES = ["fr", "it", "ca"];
/** In other languages, a shorter word with such a start is a name: L'Oréal, D'Addario. */
const LONGEST_NAME = 9;

/** What a language's stemmer would miss in a word that has lost its accents. */
const RESPELLINGS: Record<string, Stemmer> = {
  de: foldUmlauts,
  fr: (word) => word.replace(/ees?$/, "e"),
  pt: (word) => word.replace(/oes$/, "ao"),
};

/** The other scripts that have a stemmer, each with its languages, the usual one first. */
const SCRIPTS: [letter: RegExp, languages: string[]][] = [
  [/\p{sc=Cyrillic}/u, ["ru", "uk", "bg", "sr"]],
  [/\p{sc=Greek}/u, ["el"]],
  [/\p{sc=Arabic}/u, ["ar"]],
  [/\p{sc=Hangul}/u, ["ko"]],
];
/** The Latin words in these languages' texts are taken to be English. */
const NOT_LATIN = "ru uk bg el ar ko ja zh th he hi fa".split(" ");

const stemmers = new Map<string, Stemmer>([
  ["en", porter],
  ["ko", withoutParticles],
]);

/** Each is loaded at its first use. A language without a stemmer keeps its words whole. */
function stem(word: string, language: string): string {
  if (!stemmers.has(language) && STEMMED_LANGUAGES.has(language)) {
    const library = createRequire(import.meta.url)(`@orama/stemmers/${STEMMED_LANGUAGES.get(language)}`);
    stemmers.set(language, library.stemmer);
  }
  return stemmers.get(language)?.(word) || word;
}

function analyse(written: string, language: string): string {
  let word = written.endsWith("'s") ? written.slice(0, -2) : written;
  if (word.length > LONGEST_NAME || ELIDING_LANGUAGES.includes(language)) word = word.replace(ELIDED, "");
  const others = PLAIN.test(word) ? undefined : SCRIPTS.find(([letter]) => letter.test(word))?.[1];
  // These stemmers need their marks: й is no accented и.
  if (others) return foldAccents(stem(word, others.includes(language) ? language : others[0]));
  const folded = foldAccents(word);
  return foldAccents(stem(RESPELLINGS[language]?.(folded) ?? folded, NOT_LATIN.includes(language) ? "en" : language));
}

const analysers = new Map<string, Stemmer>();

/** `termOf` for one language. */
export function analyserOf(language: string): Stemmer {
  let analyser = analysers.get(language);
  if (!analyser) {
    analyser = memoised((word) => analyse(word, language));
    analysers.set(language, analyser);
  }
  return analyser;
}

/** The term of a word that `tokenize` gave, in a shop of this language. */
export function termOf(word: string, language = "en"): string {
  return analyserOf(language)(word);
}

/** The terms of a text, in order and with repeats. */
export function termsOf(text: string, language = "en"): string[] {
  return tokenize(text).map(analyserOf(language));
}
