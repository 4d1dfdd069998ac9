import type { AttributeValue } from "../rows/attributes.js";
import { compareKeys, type Key, keyOf } from "./keys.js";
import type { AttributeColumn } from "./tables.js";

/** The first of the values that share a key. */
function withoutEqualKeys(values: readonly AttributeValue[]): AttributeValue[] {
  const keys = new Set<Key>();
  return values.filter((value) => keys.size < keys.add(keyOf(value)).size);
}

/** Takes the items' values in the order of the items. An item has each code once. Of spellings that differ in case, the commonest is kept. */
export class ColumnBuilder {
  private readonly spellings = new Map<AttributeValue, number>();
  private readonly uses: number[] = [];
  private readonly items: number[] = [];
  private readonly spelt: number[] = [];

  add(item: number, values: readonly AttributeValue[]): void {
    for (const value of values.length > 1 ? withoutEqualKeys(values) : values) {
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
