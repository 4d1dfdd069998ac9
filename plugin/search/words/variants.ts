// The ways in which the shop may have written a word of a query: inflected, joined to its neighbour, in two words, as
// part of a compound, as a synonym, longer than what has been typed so far, or without the typo.

import { foldAccents, termOf } from "../../text/terms.js";
import { type Lexicon, perWord, type Word } from "./lexicon.js";
import { MAX_PHRASE, MEASURE_UNITS } from "./synonyms.js";

/** How far each kind of variant counts as the word itself. */
const CONFIDENCE = {
  exact: 1,
  inflection: 0.98,
  joined: 0.95,
  split: 0.95,
  synonym: 0.9,
  compound: 0.85,
  completion: 0.85,
  typo: 0.85,
  /** "Kaffee" in "Kaffeemaschine", which is another kind of thing. */
  modifier: 0.5,
};
/** A guess at a word that the shop has as it was typed counts for this much less. */
const IF_KNOWN = 0.5;
/** And so does each edit after the first. */
const EACH_EDIT = 0.88;
/** The shortest word that may have a typo. */
const MIN_CORRECTED = 4;
const MOST_COMPLETIONS = 32;
const MOST_CORRECTIONS = 12;

export interface Variant {
  kind: keyof typeof CONFIDENCE;
  /** One word, or several in a row. */
  words: Word[];
  confidence: number;
  /** The items that have it in their title. */
  items: Int32Array;
}

/** A variant with at least this confidence stands for the word in full. */
export const SURE = 0.7;

export interface Keyword {
  /** As typed, or a part of what was typed. */
  word: string;
  /** The whole word, where an unknown one was cut into known parts. */
  typed?: string;
  term: string;
  /** Whether the lexicon has the word, in some inflection. */
  isKnown: boolean;
  /** Whether it is unknown, and yet an item has it in text that is not shown, such as a request. */
  isUnshown?: boolean;
  /** The most confident first. A variant of several keywords is the same object in each. */
  variants: Variant[];
  /** What was meant, where that is not the word as typed. */
  correction?: Variant;
}

function variant(lexicon: Lexicon, kind: Variant["kind"], words: Word[], factor = 1): Variant {
  return { kind, words, confidence: factor * CONFIDENCE[kind], items: lexicon.itemsWith(words) };
}

const formsOf = perWord((lexicon, word): readonly Word[] => {
  const exact = lexicon.word(foldAccents(word));
  const forms = lexicon.withTerm(termOf(word, lexicon.language));
  return exact && !forms.some(({ folded }) => folded === exact.folded) ? [exact, ...forms] : forms;
});

/** The word itself and its inflections. The shop knows a word if it has any of them. */
export function inflections(lexicon: Lexicon, word: string): Variant[] {
  const folded = foldAccents(word);
  return formsOf(lexicon, word).map((form) =>
    variant(lexicon, form.folded === folded ? "exact" : "inflection", [form]),
  );
}

/** These words of a query as one. */
export function joins(lexicon: Lexicon, words: string[]): Variant[] {
  const whole = words.join("");
  const forms = formsOf(lexicon, whole);
  if (forms.length === 0) return [];
  // "1 2" is a half, and never twelve.
  if (!/\d{6}/.test(whole) && words.some((word, at) => at > 0 && /\d$/.test(words[at - 1]) && /^\d/.test(word)))
    return [];
  return forms.map((form) => variant(lexicon, "joined", [form]));
}

/** The word as two of the shop's, whether or not any title has them in a row. */
export function splits(lexicon: Lexicon, word: string, isKnown: boolean): Variant[] {
  const folded = foldAccents(word);
  const factor = isKnown && /^\d+$/.test(folded) ? IF_KNOWN : 1;
  const found: Variant[] = [];
  for (let cut = 1; cut < folded.length; cut++) {
    const first = lexicon.word(folded.slice(0, cut));
    for (const last of first ? formsOf(lexicon, folded.slice(cut)) : [])
      found.push(variant(lexicon, "split", [first as Word, last], factor));
  }
  return found;
}

export function compounds(lexicon: Lexicon, word: string): Variant[] {
  return lexicon.dictionary.compounds
    .containing(word)
    .flatMap((whole) =>
      lexicon.withTerm(whole.term).map((form) => variant(lexicon, whole.isHead ? "compound" : "modifier", [form])),
    );
}

/** A compound that the shop lacks as its two parts. */
export function compoundParts(lexicon: Lexicon, word: string): Word[] | undefined {
  const parts = lexicon.dictionary.compounds.split(word)?.map((part) => lexicon.withTerm(part)[0]);
  return parts?.every(Boolean) ? parts : undefined;
}

export function completions(lexicon: Lexicon, word: string, isKnown: boolean): Variant[] {
  return lexicon
    .startingWith(foldAccents(word))
    .slice(0, MOST_COMPLETIONS)
    .map((form) => variant(lexicon, "completion", [form], isKnown ? IF_KNOWN : 1));
}

/** The commonest words that are so many edits away, each with its inflections. Two edits must leave the first letter. */
export function corrections(lexicon: Lexicon, word: string, isKnown: boolean, edits: 1 | 2): Variant[] {
  const folded = foldAccents(word);
  if (folded.length < MIN_CORRECTED) return [];
  const factor = (isKnown ? IF_KNOWN : 1) * EACH_EDIT ** (edits - 1);
  return lexicon
    .near(folded, edits)
    .toSorted((a, b) => b.items.length - a.items.length || b.count - a.count)
    .slice(0, MOST_CORRECTIONS)
    .flatMap((near) => inflections(lexicon, near.written))
    .map(({ words, confidence }) => variant(lexicon, "typo", words, factor * confidence));
}

/** The other spellings of the unit that follows a number: for the unit alone, and for both as one word. */
export function units(
  lexicon: Lexicon,
  number: string,
  unit: string,
): { alone: Variant[]; joined: Variant[] } | undefined {
  const others = MEASURE_UNITS.get(unit)?.filter((other) => other !== unit);
  if (!others || !/^\d+$/.test(number)) return undefined;
  const known = (spellings: string[]): Variant[] =>
    spellings.flatMap((spelling) => lexicon.word(spelling) ?? []).map((word) => variant(lexicon, "synonym", [word]));
  return { alone: known(others), joined: known(others.map((other) => number + other)) };
}

/** The synonyms of each phrase that starts at this term of a query, with the phrase's length. */
export function synonyms(lexicon: Lexicon, terms: string[], start: number): [length: number, Variant[]][] {
  const known = lexicon.dictionary.synonyms;
  const found: [number, Variant[]][] = [];
  for (let length = 1; length <= Math.min(MAX_PHRASE, terms.length - start); length++) {
    for (const phrase of known.get(terms.slice(start, start + length).join(" ")) ?? []) {
      const forms = phrase.map((term) => lexicon.withTerm(term).toSorted((a, b) => b.count - a.count));
      const head = forms.slice(0, -1).map(([commonest]) => commonest);
      if (!head.every(Boolean)) continue;
      found.push([length, forms[phrase.length - 1].map((last) => variant(lexicon, "synonym", [...head, last]))]);
    }
  }
  return found;
}
