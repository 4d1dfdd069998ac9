// One attribute of every item, dictionary-encoded. The dictionary is sorted, so a value or a range is a binary search
// and a slice of the postings, and an item's code is also its rank for sorting.

import { partitionPoint } from "../numeric/binary-search.js";
import { groupRows } from "../numeric/groups.js";
import type { AttributeValue } from "../rows/attributes.js";
import { compareKeys, type Key, type KeySpan, keyOf } from "./keys.js";
import type { AttributeColumn } from "./tables.js";

/** The codes from the first number up to, but without, the second. */
export type CodeRange = readonly [from: number, to: number];

/** Takes the items' values in the order of the items. Of spellings that differ in case, the commonest is kept. */
export class ColumnBuilder {
  private readonly spellings = new Map<AttributeValue, number>();
  private readonly uses: number[] = [];
  private readonly items: number[] = [];
  private readonly spelt: number[] = [];

  add(item: number, values: readonly AttributeValue[]): void {
    for (const value of values) {
      const spelling = this.spellings.get(value) ?? this.uses.push(0) - 1;
      if (this.uses[spelling]++ === 0) this.spellings.set(value, spelling);
      this.items.push(item);
      this.spelt.push(spelling);
    }
  }

  build(): AttributeColumn {
    const written = [...this.spellings.keys()];
    const keys = written.map(keyOf);
    const order = [...keys.keys()].sort((a, b) => compareKeys(keys[a], keys[b]) || this.uses[b] - this.uses[a]);
    const values: AttributeValue[] = [];
    const codeOf = new Int32Array(order.length);
    order.forEach((spelling, index) => {
      if (keys[spelling] !== keys[order[index - 1]]) values.push(written[spelling]);
      codeOf[spelling] = values.length - 1;
    });
    return { values, items: new Int32Array(this.items), codes: new Int32Array(this.spelt).map((at) => codeOf[at]) };
  }
}

export class Column implements AttributeColumn {
  readonly values: AttributeValue[];
  readonly items: Int32Array;
  readonly codes: Int32Array;
  private itemStarts?: Int32Array;
  private postings?: { starts: Int32Array; items: Int32Array };

  constructor({ values, items, codes }: AttributeColumn) {
    this.values = values;
    this.items = items;
    this.codes = codes;
  }

  /** An item's codes are those from `starts[item]` up to `starts[item + 1]`. The array ends with the last item that has any. */
  get starts(): Int32Array {
    this.itemStarts ??= groupRows(this.items, (this.items.at(-1) ?? -1) + 1).starts;
    return this.itemStarts;
  }

  valuesOf(item: number): AttributeValue[] {
    const { starts, values, codes } = this;
    const found: AttributeValue[] = [];
    for (let at = starts[item]; at < starts[item + 1]; at++) found.push(values[codes[at]]);
    return found;
  }

  codesIn([first, last]: KeySpan): CodeRange {
    const countWhile = (key: Key, below: number): number =>
      partitionPoint((code) => compareKeys(keyOf(this.values[code]), key) < below, 0, this.values.length);
    return [countWhile(first, 0), countWhile(last, 1)];
  }

  /** The items that have these codes, once for each. */
  itemsWith([from, to]: CodeRange): Int32Array {
    if (!this.postings) {
      const { starts, rows } = groupRows(this.codes, this.values.length);
      this.postings = { starts, items: rows.map((row) => this.items[row]) };
    }
    return this.postings.items.subarray(this.postings.starts[from], this.postings.starts[to]);
  }

  /** A copy in which some items, given in ascending order, have other values. It takes linear time. */
  withValues(changes: readonly (readonly [item: number, values: AttributeValue[]])[]): Column {
    const builder = new ColumnBuilder();
    for (const [item, values] of changes) builder.add(item, values);
    const fresh = builder.build();
    const { values, oldCodes, freshCodes } = this.dictionaryWith(fresh.values);

    const items = new Int32Array(this.items.length + fresh.items.length);
    const codes = new Int32Array(items.length);
    let [count, old, next] = [0, 0, 0];
    for (const changed of [...changes.map(([item]) => item), Number.POSITIVE_INFINITY]) {
      for (; old < this.items.length && this.items[old] <= changed; old++) {
        if (this.items[old] === changed) continue;
        items[count] = this.items[old];
        codes[count++] = oldCodes[this.codes[old]];
      }
      for (; fresh.items[next] === changed; next++) {
        items[count] = changed;
        codes[count++] = freshCodes[fresh.codes[next]];
      }
    }
    return new Column({ values, items: items.subarray(0, count), codes: codes.subarray(0, count) });
  }

  /** Merges sorted values into the dictionary, and gives the new codes of the old values and of these. */
  private dictionaryWith(sorted: readonly AttributeValue[]): {
    values: AttributeValue[];
    oldCodes: Int32Array;
    freshCodes: number[];
  } {
    const values: AttributeValue[] = [];
    const oldCodes = new Int32Array(this.values.length);
    let copied = 0;
    const copyUpTo = (end: number): void => {
      for (; copied < end; copied++) oldCodes[copied] = values.push(this.values[copied]) - 1;
    };
    const freshCodes = sorted.map((value) => {
      const [from, to] = this.codesIn([keyOf(value), keyOf(value)]);
      copyUpTo(to);
      return from < to ? oldCodes[from] : values.push(value) - 1;
    });
    copyUpTo(this.values.length);
    return { values, oldCodes, freshCodes };
  }
}
