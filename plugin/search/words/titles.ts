// Every title as a sequence of word numbers, and for each word the items that have it in their title. Both are in
// memory, so a short query can try many spellings and look at word order without reading from the store.

import { inSlices } from "../../common/async.js";
import { type RowGroups, rowsOf } from "../../numeric/groups.js";
import { hasItem, ItemSet } from "../../numeric/item-set.js";

const NONE = new Int32Array();
const TITLES_AT_ONCE = 5_000;

export interface Titles {
  wordsOf(item: number): Int32Array;
  /** Each item once. */
  itemsWith(word: number): Int32Array;
}

/** A list is common from this many items on, if they are also a 128th of all. Its bits then take at most four times its room. */
const COMMON = { items: 64, share: 1 / 128 };
const bitsOfLists = new WeakMap<Int32Array, Int32Array>();

/** A common list of items as the bits of an `ItemSet`, which are kept as long as the list. */
function bitsIfCommon(items: Int32Array, itemCount: number): Int32Array | undefined {
  if (items.length < Math.max(COMMON.items, COMMON.share * itemCount)) return undefined;
  let bits = bitsOfLists.get(items);
  if (!bits) {
    bits = new ItemSet(itemCount).add(items).bits;
    bitsOfLists.set(items, bits);
  }
  return bits;
}

/** Adds a list that `Titles` gave to a set. */
export function addTitled(set: ItemSet, items: Int32Array): ItemSet {
  const bits = bitsIfCommon(items, set.itemCount);
  return bits ? set.addBits(bits) : set.add(items);
}

function hasPhrase(title: Int32Array, words: readonly number[]): boolean {
  for (let at = 0; at + words.length <= title.length; at++) {
    let next = 0;
    while (next < words.length && title[at + next] === words[next]) next++;
    if (next === words.length) return true;
  }
  return false;
}

/** The items whose titles have these two or more words in a row. */
export function itemsWithPhrase(titles: Titles, words: readonly number[], itemCount: number): Int32Array {
  const [rarest, second] = words.map((word) => titles.itemsWith(word)).sort((a, b) => a.length - b.length);
  const bits = bitsIfCommon(second, itemCount);
  const found: number[] = [];
  for (let at = 0; at < rarest.length; at++) {
    const item = rarest[at];
    if ((!bits || hasItem(bits, item)) && hasPhrase(titles.wordsOf(item), words)) found.push(item);
  }
  return new Int32Array(found);
}

/** Calls `visit` once for each different word of each title, in the order of the items, and yields on the way. */
async function eachTitleWord(
  { starts, rows }: RowGroups,
  wordCount: number,
  visit: (word: number, item: number) => void,
): Promise<void> {
  const lastItem = new Int32Array(wordCount).fill(-1);
  await inSlices(starts.length - 1, TITLES_AT_ONCE, (first, end) => {
    for (let item = first; item < end; item++) {
      for (let at = starts[item]; at < starts[item + 1]; at++) {
        if (lastItem[rows[at]] !== item) visit(rows[at], item);
        lastItem[rows[at]] = item;
      }
    }
    return [];
  });
}

/** `titles` has a group of word numbers for each item. */
export async function indexTitles(titles: RowGroups, wordCount: number): Promise<Titles> {
  const starts = new Int32Array(wordCount + 1);
  await eachTitleWord(titles, wordCount, (word) => starts[word + 1]++);
  for (let word = 0; word < wordCount; word++) starts[word + 1] += starts[word];
  const [next, rows] = [starts.slice(), new Int32Array(starts[wordCount])];
  await eachTitleWord(titles, wordCount, (word, item) => {
    rows[next[word]++] = item;
  });
  // A common word always gives the same list, so that its bits are made once.
  const common = new Map<number, Int32Array>();
  return {
    wordsOf: (item) => (item + 1 < titles.starts.length ? rowsOf(titles, item) : NONE),
    itemsWith(word) {
      if (word >= wordCount) return NONE;
      const items = common.get(word) ?? rows.subarray(starts[word], starts[word + 1]);
      if (items.length >= COMMON.items) common.set(word, items);
      return items;
    },
  };
}
