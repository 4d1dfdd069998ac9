import type { Lexicon } from "./lexicon.js";
import { type Keyword, SURE, type Variant } from "./variants.js";

/** Reused, so only the latest `TitleCoverage` may be asked. */
let shared = new Int32Array();

/** Which of a query's keywords each listed title is sure to have. */
export class TitleCoverage {
  /** A bit an item. For each 32 items, it has one number for each keyword. */
  private readonly held: Int32Array;
  private readonly listed: Int32Array;

  constructor(
    { listed }: Lexicon,
    private readonly keywords: readonly Keyword[],
  ) {
    const { length } = keywords;
    const size = length * listed.bits.length;
    if (shared.length < size) shared = new Int32Array(size);
    const held = shared.fill(0, 0, size);
    keywords.forEach(({ variants }, keyword) => {
      for (const { items, confidence } of variants) {
        if (confidence < SURE) continue;
        for (let at = 0; at < items.length; at++) held[length * (items[at] >> 5) + keyword] |= 1 << items[at];
      }
    });
    this.held = held;
    this.listed = listed.bits;
  }

  /** The most keywords that any title has, of the titles with this variant of this keyword. */
  support({ items }: Variant, keyword: number): number {
    const { held, listed } = this;
    const { length } = this.keywords;
    let most = 0;
    for (let at = 0; at < items.length && most < length; at++) {
      const item = items[at];
      const start = length * (item >> 5);
      let count = 1 - ((held[start + keyword] >>> item) & 1);
      for (let other = 0; other < length; other++) count += (held[start + other] >>> item) & 1;
      if (count > most && (listed[item >> 5] >>> item) & 1) most = count;
    }
    return most;
  }

  /** As bits, each keyword that is the only one that some title lacks. It is 0 if a title has them all. */
  onlyLacking(): number {
    const { held, listed } = this;
    const { length } = this.keywords;
    let lacking = 0;
    for (let word = 0, start = 0; word < listed.length; word++, start += length) {
      let all = listed[word];
      let allButOne = 0;
      for (let keyword = 0; keyword < length; keyword++) {
        const having = held[start + keyword];
        allButOne = (allButOne & having) | (all & ~having);
        all &= having;
      }
      if (all !== 0) return 0;
      for (let keyword = 0; allButOne !== 0 && keyword < length; keyword++)
        if (allButOne & ~held[start + keyword]) lacking |= 1 << keyword;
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
