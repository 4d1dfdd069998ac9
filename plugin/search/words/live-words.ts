// The words of the items whose text live writes have set. It changes in place, at the cost of the one item, so a call
// that began earlier may meet items that its catalogue does not have yet, and must pass over them.

import { foldAccents } from "../../text/terms.js";
import { ItemsByKey } from "./items-by-key.js";
import type { Titles } from "./titles.js";
import { storeWords, type WordEntry, WordList } from "./word-list.js";

export class LiveWords {
  /** By item. */
  private readonly own = new Map<number, { title: Int32Array; shown: string[] }>();
  /** The items, by a word that may be shown and by the number of a title's word. */
  private readonly holders = new ItemsByKey<string>();
  private readonly titled = new ItemsByKey<number>();
  /** The numbers of the words that their titles have or had. */
  private readonly changed = new Set<number>();
  /** The words that the catalogue lacks, which are numbered on from its own. */
  private readonly added: WordEntry[] = [];
  private readonly numbers = new Map<string, number>();
  private list?: WordList;

  constructor(
    private readonly catalogue: WordList,
    private readonly stored: Titles,
    private readonly language: string,
  ) {}

  /** `shown` holds the words of the title too. */
  set(item: number, title: readonly string[], shown: readonly string[]): void {
    const before = this.own.get(item) ?? { title: this.stored.wordsOf(item), shown: [] };
    for (const word of before.shown) this.holders.delete(word, item);
    for (const word of before.title) this.titled.delete(word, item);
    for (const written of shown) this.number(written);
    const after = { title: Int32Array.from(title, (word) => this.number(word)), shown: shown.map(foldAccents) };
    for (const word of after.shown) this.holders.add(word, item);
    for (const word of after.title) this.titled.add(word, item);
    for (const word of [...before.title, ...after.title]) this.changed.add(word);
    this.own.set(item, after);
  }

  has(item: number): boolean {
    return this.own.has(item);
  }

  holdersOf(folded: string): ReadonlySet<number> {
    return this.holders.get(folded);
  }

  /** The words that the catalogue lacks, and that one of the items has or had. */
  get newWords(): WordList {
    this.list ??= new WordList(storeWords(this.added, this.language));
    return this.list;
  }

  /** Of one of `newWords`. */
  numberOf(folded: string): number {
    return this.numbers.get(folded) as number;
  }

  writtenAs(number: number): string {
    return this.added[number - this.catalogue.size].written;
  }

  /** The stored titles with the live ones in their place, for a catalogue of so many items and until the next change. */
  titles(itemCount: number): Titles {
    const { own, stored, titled, changed } = this;
    const merged = new Map<number, Int32Array>();
    const merge = (word: number): Int32Array => {
      const [before, added] = [stored.itemsWith(word), titled.get(word)];
      const items = new Int32Array(before.length + added.size);
      let count = 0;
      for (let at = 0; at < before.length; at++) if (!own.has(before[at])) items[count++] = before[at];
      for (const item of added) if (item < itemCount) items[count++] = item;
      return items.subarray(0, count);
    };
    return {
      wordsOf: (item) => own.get(item)?.title ?? stored.wordsOf(item),
      itemsWith(word) {
        if (changed.has(word) && !merged.has(word)) merged.set(word, merge(word));
        return merged.get(word) ?? stored.itemsWith(word);
      },
    };
  }

  private number(written: string): number {
    const folded = foldAccents(written);
    const known = this.numbers.get(folded) ?? this.catalogue.indexOf(folded);
    if (known >= 0) return known;
    this.numbers.set(folded, this.catalogue.size + this.added.length);
    this.added.push({ written, count: 1, holders: [] });
    this.list = undefined;
    return this.numberOf(folded);
  }
}
