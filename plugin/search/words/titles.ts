// Every title as a sequence of word numbers, and for each word the items that have it in their title. Both are in
// memory, so a short query can try many spellings and look at word order without reading from the store.

import { groupRows, type RowGroups, rowsOf } from "../../numeric/groups.js";

const NONE = new Int32Array();

export interface Titles {
  wordsOf(item: number): Int32Array;
  /** Each item once. */
  itemsWith(word: number): Int32Array;
}

/** The items whose titles have these words in a row. */
export function itemsWithPhrase(titles: Titles, words: readonly number[]): Int32Array {
  const [rarest] = words.map((word) => titles.itemsWith(word)).sort((a, b) => a.length - b.length);
  return rarest.filter((item) => {
    const title = titles.wordsOf(item);
    for (let at = 0, next = 0; at < title.length; at++, next = 0) {
      while (next < words.length && title[at + next] === words[next]) next++;
      if (next === words.length) return true;
    }
    return false;
  });
}

export class StoredTitles implements Titles {
  private readonly postings: RowGroups;

  /** `titles` has a group of word numbers for each item. */
  constructor(
    private readonly titles: RowGroups,
    wordCount: number,
  ) {
    const { starts, rows } = titles;
    const [words, items] = [rows.slice(), new Int32Array(rows.length)];
    const lastItem = new Int32Array(wordCount).fill(-1);
    for (let item = 0; item + 1 < starts.length; item++) {
      for (let at = starts[item]; at < starts[item + 1]; at++) {
        if (lastItem[rows[at]] === item) words[at] = -1;
        lastItem[rows[at]] = items[at] = item;
      }
    }
    const groups = groupRows(words, wordCount);
    this.postings = { starts: groups.starts, rows: groups.rows.map((at) => items[at]) };
  }

  wordsOf(item: number): Int32Array {
    return item + 1 < this.titles.starts.length ? rowsOf(this.titles, item) : NONE;
  }

  itemsWith(word: number): Int32Array {
    return word + 1 < this.postings.starts.length ? rowsOf(this.postings, word) : NONE;
  }
}

/** Stored titles, with those that live writes have set in their place. */
export class LiveTitles implements Titles {
  private readonly added = new Map<number, number[]>();
  private readonly merged = new Map<number, Int32Array>();
  /** The words that the rewritten items had or have. */
  private readonly changed = new Set<number>();

  constructor(
    private readonly stored: Titles,
    private readonly rewritten: ReadonlyMap<number, Int32Array>,
  ) {
    for (const [item, words] of rewritten) {
      for (const word of new Set(words)) if (!this.added.get(word)?.push(item)) this.added.set(word, [item]);
      for (const word of [...stored.wordsOf(item), ...words]) this.changed.add(word);
    }
  }

  wordsOf(item: number): Int32Array {
    return this.rewritten.get(item) ?? this.stored.wordsOf(item);
  }

  itemsWith(word: number): Int32Array {
    if (this.changed.delete(word)) {
      const kept = this.stored.itemsWith(word).filter((item) => !this.rewritten.has(item));
      this.merged.set(word, Int32Array.from([...kept, ...(this.added.get(word) ?? [])]));
    }
    return this.merged.get(word) ?? this.stored.itemsWith(word);
  }
}
