// Relates compound words to their parts by the shop's own words, with no dictionary. This is done for each query and
// not in the index, since a shop that sells an "Espressomühle" may never write "Mühle" alone. Words are cut first and
// stemmed after, since a stemmer takes more from a long word: the stem of "Esszimmertisch" has lost its "Tisch".

import { LRUCache } from "lru-cache";
import { foldAccents, foldUmlauts, termOf } from "../../text/terms.js";
import type { WordParts } from "./word-parts.js";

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

export function mayBeCompound(word: string): boolean {
  return !/\d/.test(word) && sizeOf(word) >= 2 * SHORTEST_PART;
}

interface Compound {
  term: string;
  /** Whether the part is the compound's end, which says what kind of thing it is. */
  isHead: boolean;
}

export class Compounds {
  private readonly found = new LRUCache<string, Compound[]>({
    maxSize: 100_000,
    sizeCalculation: ({ length }) => length + 1,
    memoMethod: (part) => [...this.wordsWith(part)],
  });

  /** `words` hold the shop's that `mayBeCompound`, without their accents. `hasTerm` says whether the shop has a term. */
  constructor(
    private readonly words: readonly WordParts[],
    private readonly hasTerm: (term: string) => boolean,
    private readonly language: string,
  ) {}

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

  private *wordsWith(term: string): Iterable<Compound> {
    const { words, language } = this;
    const isPart = (text: string): boolean =>
      text.length <= term.length + LONGEST_ENDING && termOf(text, language) === term;
    // The rest is a word of the shop, or too long to be chance: "Tisch" is in "Esszimmertisch", not in "praktisch".
    const isLong = (rest: string): boolean => sizeOf(rest) >= (sizeOf(term) > SHORTEST_PART ? 5 : 7);
    for (const [before, after] of words.flatMap((some) => some.cutAt(term))) {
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
