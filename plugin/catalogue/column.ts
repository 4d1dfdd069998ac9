// One attribute of every item, dictionary-encoded. The dictionary is sorted, so a value or a range is a binary search,
// and an item's code is also its rank for sorting.
//
// A live change must not cost a pass over all items. So an item's values are stored as ids, which a new value leaves
// as they are, and `codeOf` gives each id's place in the dictionary. The postings know only the items as they were at
// first, and the changed ones are looked at one by one, until there are so many that the column is built again.

import { lowerBound, partitionPoint } from "../numeric/binary-search.js";
import { ItemSet } from "../numeric/item-set.js";
import type { AttributeValue } from "../rows/attributes.js";
import { ColumnBuilder } from "./column-builder.js";
import { compareKeys, type Key, type KeySpan, keyOf } from "./keys.js";
import { type CodeRange, Postings } from "./postings.js";
import type { AttributeColumn } from "./tables.js";

/** A column is built again once it has taken in this many changes for each item. */
const CHANGED_SHARE = 1 / 64;

export type ValueChange = readonly [item: number, values: readonly AttributeValue[]];

/** The array, or a longer copy with room to spare. */
function withRoom(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const longer = new Int32Array(length + (length >> 3));
  longer.set(array);
  return longer;
}

export class Column {
  /** The dictionary. It may hold a value that no item has any more. */
  readonly values: AttributeValue[];
  /** An item's codes are `codeOf[ids[at]]`, for `at` from `starts[item]` up to `ends[item]`. */
  starts: Int32Array;
  ends: Int32Array;
  ids: Int32Array;
  codeOf: Int32Array;
  /** By item: 0 without a value, −1 with several, and else its one id plus 1. Counting reads this first. */
  soleIds: Int32Array;
  private idCount: number;
  /** The item of each change. */
  private readonly changed: number[] = [];
  private postings?: Postings;

  /** The codes of the `first` column are the first ids. */
  constructor(private readonly first: AttributeColumn) {
    const { values, items, codes } = first;
    this.values = [...values];
    this.starts = new Int32Array((items.at(-1) ?? -1) + 1);
    this.ends = new Int32Array(this.starts.length);
    for (let at = items.length - 1; at >= 0; at--) this.starts[items[at]] = at;
    for (let at = 0; at < items.length; at++) this.ends[items[at]] = at + 1;
    // It has no room to spare, so the first id to be added makes a copy.
    this.ids = codes;
    this.idCount = codes.length;
    this.soleIds = new Int32Array(this.starts.length);
    for (let item = 0; item < this.starts.length; item++) this.setSoleId(item);
    this.codeOf = new Int32Array(values.length);
    for (let id = 0; id < values.length; id++) this.codeOf[id] = id;
  }

  valuesOf(item: number): AttributeValue[] {
    const found: AttributeValue[] = [];
    for (let at = this.starts[item]; at < this.ends[item]; at++) found.push(this.values[this.codeOf[this.ids[at]]]);
    return found;
  }

  codesIn([first, last]: KeySpan): CodeRange {
    const countWhile = (key: Key, below: number): number =>
      partitionPoint((code) => compareKeys(keyOf(this.values[code]), key) < below, 0, this.values.length);
    return [countWhile(first, 0), countWhile(last, 1)];
  }

  /** The items that have a code in one of these ranges. The set may have stray bits past `itemCount`. */
  itemsWith(ranges: readonly CodeRange[], itemCount: number): ItemSet {
    const set = new ItemSet(itemCount);
    for (const range of ranges) this.firstPostings.addTo(set, this.firstCodes(range));
    if (this.changed.length === 0) return set;
    const wanted = new Uint8Array(this.values.length);
    for (const [from, to] of ranges) wanted.fill(1, from, to);
    const { starts, ends, ids, codeOf } = this;
    for (const item of this.changed) {
      let found = 0;
      for (let at = starts[item]; at < ends[item]; at++) found |= wanted[codeOf[ids[at]]];
      set.set(item, found > 0);
    }
    return set;
  }

  /** Whether any item has a code in this range. */
  holds(range: CodeRange): boolean {
    const [from, to] = range;
    const has = (item: number): boolean =>
      this.ids
        .subarray(this.starts[item], this.ends[item])
        .some((id) => this.codeOf[id] >= from && this.codeOf[id] < to);
    return from < to && (this.firstPostings.itemsWith(this.firstCodes(range)).some(has) || this.changed.some(has));
  }

  /** Gives distinct items other values. The result is this column, changed in place, or else one that replaces it. */
  change(changes: readonly ValueChange[]): Column {
    const builder = new ColumnBuilder();
    for (const [item, values] of changes) builder.add(item, values);
    const fresh = builder.build();
    const freshIds = this.enter(fresh.values);
    this.ids = withRoom(this.ids, this.idCount + fresh.codes.length);
    let next = 0;
    for (const [item] of changes) {
      [this.starts, this.ends] = [withRoom(this.starts, item + 1), withRoom(this.ends, item + 1)];
      this.soleIds = withRoom(this.soleIds, item + 1);
      this.starts[item] = this.idCount;
      for (; fresh.items[next] === item; next++) this.ids[this.idCount++] = freshIds[fresh.codes[next]];
      this.ends[item] = this.idCount;
      this.setSoleId(item);
      this.changed.push(item);
    }
    return this.changed.length > CHANGED_SHARE * this.starts.length ? new Column(this.compacted()) : this;
  }

  private setSoleId(item: number): void {
    const count = this.ends[item] - this.starts[item];
    this.soleIds[item] = count === 1 ? this.ids[this.starts[item]] + 1 : -Math.min(1, count);
  }

  private get firstPostings(): Postings {
    this.postings ??= new Postings(this.first.items, this.first.codes, this.first.values.length);
    return this.postings;
  }

  /** The same values in the first dictionary. */
  private firstCodes([from, to]: CodeRange): CodeRange {
    const { length } = this.first.values;
    return [lowerBound(this.codeOf, from, 0, length), lowerBound(this.codeOf, to, 0, length)];
  }

  /** Merges sorted values into the dictionary, and gives the id of each. */
  private enter(sorted: readonly AttributeValue[]): number[] {
    const { values } = this;
    const known = values.length;
    const places = sorted.map((value) => this.codesIn([keyOf(value), keyOf(value)]));
    const added = sorted.flatMap((value, at) => (places[at][0] === places[at][1] ? { value, at: places[at][0] } : []));
    const idOf = new Int32Array(known);
    const codeOf = withRoom(this.codeOf, known + added.length);
    for (let id = 0; id < known; id++) idOf[codeOf[id]] = id;
    for (const { value } of added) values.push(value);
    // From the back, each old value moves up by the number of new ones before it.
    for (let before = added.length, code = known - 1; before > 0; before--) {
      const { value, at } = added[before - 1];
      for (; code >= at; code--) {
        values[code + before] = values[code];
        codeOf[idOf[code]] = code + before;
      }
      [values[at + before - 1], codeOf[known + before - 1]] = [value, at + before - 1];
    }
    this.codeOf = codeOf;
    let nextId = known;
    return places.map(([from, to]) => (from < to ? idOf[from] : nextId++));
  }

  /** As it would be stored, without the values that no item has. */
  private compacted(): AttributeColumn {
    const { starts, ends, ids, codeOf } = this;
    const [items, codes] = [new Int32Array(this.idCount), new Int32Array(this.idCount)];
    let count = 0;
    for (let item = 0; item < starts.length; item++) {
      for (let at = starts[item]; at < ends[item]; at++, count++) {
        items[count] = item;
        codes[count] = codeOf[ids[at]];
      }
    }
    const used = new ItemSet(this.values.length).add(codes.subarray(0, count)).items();
    const recoded = new Int32Array(this.values.length);
    for (let code = 0; code < used.length; code++) recoded[used[code]] = code;
    for (let at = 0; at < count; at++) codes[at] = recoded[codes[at]];
    const values = Array.from(used, (code) => this.values[code]);
    return { values, items: items.subarray(0, count), codes: codes.subarray(0, count) };
  }
}
