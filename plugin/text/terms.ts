import { stemmer } from "stemmer";
import { tokenize } from "./tokens.js";

/** ASCII without an apostrophe. */
const PLAIN = /^[\0-&(-\x7f]*$/;

/** Without apostrophes and the accents of Latin, Greek and Cyrillic letters, which people leave out when they search. */
export function foldAccents(word: string): string {
  if (PLAIN.test(word)) return word;
  return word
    .normalize("NFD")
    .replace(/'|[\u0300-\u036f]/g, "")
    .normalize("NFC");
}

/** The key under which a word is indexed: folded, and cut to its English stem. */
export function termOf(word: string): string {
  return stemmer(foldAccents(word.endsWith("'s") ? word.slice(0, -2) : word));
}

/** The keys of the table "terms" that a text gives, in order and with repeats. */
export function termsOf(text: string): string[] {
  return tokenize(text).map(termOf);
}
