// Format 1 kept a request's words only as Porter stems. A stem is no word: stemmed again it may shrink further, and
// another stemmer cuts elsewhere. So each is turned back into the words that it could have come from.

import { stemmer } from "stemmer";
import { termOf } from "../../plugin/text/terms.js";

/** What Porter's stemmer takes off a word, the commonest first. */
const ENDINGS = ["", "e", "s", "es", "ed", "ing"]
  .concat(
    "ly ely edly ingly ings er ers ered ering al als ally ality alism alize ic ics ical ically icate ication",
    "ion ions ional ionally ate ated ately ation ational ator ative atively ive ively ivity iveness ity ism",
    "able ably ability ible ibly ibility ility ant antly ance ancy ent ently ence ency ment ement ental",
    "ous ously ousness ize izer ization ful fully fulness ness y ies",
  )
  .flatMap((line) => line.split(" "));

/** One word for each of today's terms that the stem may stand for. */
export function wordsOfStem(stem: string): string[] {
  // The stemmer also turns a last y into i, and halves a doubled consonant.
  const roots = [stem, stem.replace(/i$/, "y"), stem.replace(/bl$/, "b"), stem.replace(/[bdfgmnprtl]$/, "$&$&")];
  const byTerm = new Map<string, string>();
  for (const root of new Set(roots)) {
    for (const word of ENDINGS.map((ending) => root + ending)) {
      if (stemmer(word) === stem && !byTerm.has(termOf(word))) byTerm.set(termOf(word), word);
    }
  }
  return byTerm.size > 0 ? [...byTerm.values()] : [stem];
}
