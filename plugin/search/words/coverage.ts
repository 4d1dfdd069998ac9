import { ItemSet } from "../../numeric/item-set.js";
import type { Lexicon } from "./lexicon.js";
import { addTitled } from "./titles.js";
import { type Keyword, SURE, type Variant } from "./variants.js";

/** Reused, so only the latest `TitleCoverage` may be asked. */
const sets: ItemSet[] = [];

/** Which of a query's keywords each listed title is sure to have. */
export class TitleCoverage {
  /** For each keyword, the bits of an `ItemSet`. */
  private readonly held: Int32Array[];
  private readonly listed: Int32Array;

  constructor(
    { listed }: Lexicon,
    private readonly keywords: readonly Keyword[],
  ) {
    this.listed = listed.bits;
    this.held = keywords.map(({ variants }, keyword) => {
      if (sets[keyword]?.itemCount !== listed.itemCount) sets[keyword] = new ItemSet(listed.itemCount);
      const set = sets[keyword];
      set.bits.fill(0);
      for (const { items, confidence } of variants) if (confidence >= SURE) addTitled(set, items);
      return set.bits;
    });
  }

  /** The most keywords that any title has, of the titles with this variant of this keyword. */
  support({ items }: Variant, keyword: number): number {
    const { held, listed } = this;
    const { length } = this.keywords;
    let most = 0;
    for (let at = 0; at < items.length && most < length; at++) {
      const item = items[at];
      let count = 1 - ((held[keyword][item >> 5] >>> item) & 1);
      for (let other = 0; other < length; other++) count += (held[other][item >> 5] >>> item) & 1;
      if (count > most && (listed[item >> 5] >>> item) & 1) most = count;
    }
    return most;
  }

  /** As bits, each keyword that is the only one that some title lacks. It is 0 if a title has them all. */
  onlyLacking(): number {
    const { held, listed } = this;
    const { length } = this.keywords;
    let lacking = 0;
    for (let word = 0; word < listed.length; word++) {
      let all = listed[word];
      let allButOne = 0;
      for (let keyword = 0; keyword < length && (all | allButOne) !== 0; keyword++) {
        const having = held[keyword][word];
        allButOne = (allButOne & having) | (all & ~having);
        all &= having;
      }
      if (all !== 0) return 0;
      for (let keyword = 0; allButOne !== 0 && keyword < length; keyword++)
        if (allButOne & ~held[keyword][word]) lacking |= 1 << keyword;
    }
    return lacking;
  }

  /** Whether one title has so many of the keywords. Such a title has one of the rarest, so only those are tried. */
  hasTitleWith(count: number): boolean {
    const sizes = this.keywords.map(({ variants }) => variants.reduce((sum, { items }) => sum + items.length, 0));
    return [...sizes.keys()]
      .sort((a, b) => sizes[a] - sizes[b])
      .slice(0, sizes.length - Math.ceil(count) + 1)
      .some((keyword) => this.keywords[keyword].variants.some((variant) => this.support(variant, keyword) >= count));
  }
}
