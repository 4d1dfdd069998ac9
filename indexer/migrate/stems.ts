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

/** Format 1 took the apostrophe out of "l'université", where today's analysis takes off the article. */
const ARTICLE = /^(?:(?:d[ae]|ne|su|a)ll|qu|un|[cdjlmnst])(?=[aeiouh])/;
const ELIDING_LANGUAGES = ["fr", "it", "ca"];

/** The ways in which a word with this stem may have begun. */
function rootsOf(stem: string, language: string): Set<string> {
  // Format 1 folded й to и, which Russian endings tell apart.
  const spellings = [stem, stem.replace(/(?<=[аеиоуыэюя])и/g, "й")];
  if (ELIDING_LANGUAGES.includes(language)) spellings.push(stem.replace(ARTICLE, "$&'"));
  // The stemmer turns a last y into i, and halves a doubled consonant.
  const respelt = (root: string): string[] => [
    root.replace(/i$/, "y"),
    root.replace(/bl$/, "b"),
    root.replace(/[bdfgmnprtl]$/, "$&$&"),
  ];
  return new Set(spellings.flatMap((root) => [root, ...respelt(root)]));
}

/** One word for each of today's English terms that the stem may stand for, in a shop of this language. */
export function wordsOfStem(stem: string, language: string): string[] {
  const byTerm = new Map<string, string>();
  for (const root of rootsOf(stem, language)) {
    const folded = root.replace("'", "").replaceAll("й", "и");
    for (const ending of ENDINGS) {
      const word = root + ending;
      if (stemmer(folded + ending) === stem && !byTerm.has(termOf(word))) byTerm.set(termOf(word), word);
    }
  }
  return byTerm.size > 0 ? [...byTerm.values()] : [stem];
}
