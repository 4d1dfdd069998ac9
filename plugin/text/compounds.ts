// Relates compound words to their parts by the shop's own words, with no dictionary. This is done for each query and
// not in the index, since a shop that sells an "Espressomühle" may never write "Mühle" alone. Words are cut first and
// stemmed after, since a stemmer takes more from a long word: the stem of "Esszimmertisch" has lost its "Tisch".

import { LRUCache } from "lru-cache";
import { groupRows, type RowGroups, rowsOf } from "../numeric/groups.js";
import { foldAccents, foldUmlauts, termOf } from "./terms.js";

/** The languages that write compounds as one word. */
const COMPOUNDING = ["de", "nl", "sv", "da", "no", "fi", "hu", "ko"];
/** What may stand between two parts, as the s of "Arbeitstisch" does. */
const LINKS = ["", "s", "e", "n", "en", "es", "er"];
/** The most letters by which a part can be longer than its stem. */
const LONGEST_ENDING = 5;
const SHORTEST_PART = 3;
const MOST_COMPOUNDS = 50;

/** In letters. A Korean syllable has two or three. */
function sizeOf(text: string): number {
  return /\p{sc=Hangul}/u.test(text) ? 2.5 * text.length : text.length;
}

const LETTER_PAIRS = 2 ** 12;

/** A number for the two letters that start here. Pairs of small Latin letters have one each, and others share. */
function pairAt(text: string, at: number): number {
  return (61 * text.charCodeAt(at) + text.charCodeAt(at + 1)) & (LETTER_PAIRS - 1);
}

export function mayBeCompound(word: string): boolean {
  return !/\d/.test(word) && sizeOf(word) >= 2 * SHORTEST_PART;
}

interface Compound {
  term: string;
  /** Whether the part is the compound's end, which says what kind of thing it is. */
  isHead: boolean;
}

export class Compounds {
  /** The words that could be compounds, each between line breaks. */
  private readonly lines: string;
  /** By pair of letters: where it stands in `lines`. Made when first needed. */
  private places?: RowGroups;
  private readonly found = new LRUCache<string, Compound[]>({
    maxSize: 100_000,
    sizeCalculation: ({ length }) => length + 1,
    memoMethod: (part) => [...this.wordsWith(part)],
  });

  /** `words` are the shop's that `mayBeCompound`, without their accents. `hasTerm` says whether the shop has a term. */
  constructor(
    words: readonly string[],
    private readonly hasTerm: (term: string) => boolean,
    private readonly language: string,
  ) {
    this.lines = `\n${words.join("\n")}\n`;
  }

  /**
   * The terms of the shop's words that end or begin with a form of this word, heads first. In a language that seldom
   * joins words, only a word that the shop lacks has any: "rate" must not find "accelerate".
   */
  containing(word: string): Compound[] {
    const term = termOf(word, this.language);
    const isKnown = this.hasTerm(term);
    if (sizeOf(term) < SHORTEST_PART || (isKnown && !COMPOUNDING.includes(this.language))) return [];
    const respelt = isKnown ? term : termOf(foldUmlauts(foldAccents(word)), this.language);
    const found = [...new Set([term, respelt])].flatMap((part) => this.found.memo(part));
    if (respelt !== term) found.push({ term: respelt, isHead: true });
    found.sort((a, b) => +b.isHead - +a.isHead || a.term.length - b.term.length);
    const seen = new Set([term]);
    const isNew = (whole: string): boolean => this.hasTerm(whole) && seen.size < seen.add(whole).size;
    return found.filter((compound) => isNew(compound.term)).slice(0, MOST_COMPOUNDS);
  }

  /** A compound as two of the shop's terms, the second as long as it can be. */
  split(word: string): [string, string] | undefined {
    for (let cut = 2; sizeOf(word.slice(cut)) >= SHORTEST_PART; cut++) {
      const last = this.known(word.slice(cut));
      const first = last && this.firstPart(word.slice(0, cut));
      if (last && first) return [first, last];
    }
    return undefined;
  }

  /** Where a term stands in `lines`, ascending. Only the places of its rarest pair of letters are looked at. */
  private placesOf(term: string): number[] {
    const { lines } = this;
    this.places ??= groupRows(
      new Uint16Array(lines.length - 1).map((_, at) => pairAt(lines, at)),
      LETTER_PAIRS,
    );
    let [rarest, offset] = [rowsOf(this.places, pairAt(term, 0)), 0];
    for (let at = 1; at + 1 < term.length; at++) {
      const places = rowsOf(this.places, pairAt(term, at));
      if (places.length < rarest.length) [rarest, offset] = [places, at];
    }
    const found: number[] = [];
    for (let at = 0; at < rarest.length; at++)
      if (lines.startsWith(term, rarest[at] - offset)) found.push(rarest[at] - offset);
    return found;
  }

  private *wordsWith(term: string): Iterable<Compound> {
    const { lines, language } = this;
    const isPart = (text: string): boolean =>
      text.length <= term.length + LONGEST_ENDING && termOf(text, language) === term;
    // The rest is a word of the shop, or too long to be chance: "Tisch" is in "Esszimmertisch", not in "praktisch".
    const isLong = (rest: string): boolean => sizeOf(rest) >= (sizeOf(term) > SHORTEST_PART ? 5 : 7);
    for (const at of this.placesOf(term)) {
      const before = lines.slice(lines.lastIndexOf("\n", at) + 1, at);
      const after = lines.slice(at, lines.indexOf("\n", at));
      if (before) {
        if (isPart(after) && (isLong(before) || this.firstPart(before)))
          yield { term: termOf(before + after, language), isHead: true };
        continue;
      }
      for (let cut = term.length; cut <= term.length + LONGEST_ENDING; cut++) {
        const rest = after.slice(cut);
        if (!isPart(after.slice(0, cut)) || !(isLong(rest) || this.lastPart(rest))) continue;
        yield { term: termOf(after, language), isHead: false };
        break;
      }
    }
  }

  /** The word's term, if the shop has it. */
  private known(word: string): string | undefined {
    const term = sizeOf(word) >= SHORTEST_PART ? termOf(word, this.language) : "";
    return this.hasTerm(term) ? term : undefined;
  }

  private firstPart(start: string): string | undefined {
    return (
      LINKS.map((link) => start.endsWith(link) && this.known(start.slice(0, start.length - link.length))).find(
        Boolean,
      ) || undefined
    );
  }

  private lastPart(end: string): boolean {
    return LINKS.some((link) => end.startsWith(link) && this.known(end.slice(link.length)));
  }
}
