export function bitCount(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

const setsOfMasks = new WeakMap<Uint8Array, ItemSet>();

/** A set of item numbers as one bit an item, so that all the matches of a query are cheap to count. */
export class ItemSet {
  readonly bits: Int32Array;

  constructor(itemCount: number) {
    this.bits = new Int32Array((itemCount + 31) >> 5);
  }

  /** The items that have a 1. The set is shared, and the mask must not change. */
  static ofMask(mask: Uint8Array): ItemSet {
    let set = setsOfMasks.get(mask);
    if (!set) {
      set = new ItemSet(mask.length);
      for (let item = 0; item < mask.length; item++) set.bits[item >> 5] |= mask[item] << item;
      setsOfMasks.set(mask, set);
    }
    return set;
  }

  copy(): ItemSet {
    return new ItemSet(32 * this.bits.length).addBits(this.bits);
  }

  get size(): number {
    let size = 0;
    for (let at = 0; at < this.bits.length; at++) size += bitCount(this.bits[at]);
    return size;
  }

  /** How many of these items are in the set. */
  countAmong(items: Int32Array): number {
    let count = 0;
    for (let at = 0; at < items.length; at++) count += (this.bits[items[at] >> 5] >>> items[at]) & 1;
    return count;
  }

  add(items: ArrayLike<number>): this {
    const { bits } = this;
    for (let at = 0; at < items.length; at++) bits[items[at] >> 5] |= 1 << items[at];
    return this;
  }

  addBits(others: Int32Array): this {
    for (let at = 0; at < others.length; at++) this.bits[at] |= others[at];
    return this;
  }

  intersect({ bits }: ItemSet): this {
    for (let at = 0; at < bits.length; at++) this.bits[at] &= bits[at];
    return this;
  }

  /** Ascending. */
  items(): Int32Array {
    const items = new Int32Array(this.size);
    for (let at = 0, count = 0; at < this.bits.length; at++) {
      for (let left = this.bits[at]; left !== 0; left &= left - 1)
        items[count++] = 32 * at + 31 - Math.clz32(left & -left);
    }
    return items;
  }
}

export function hasItem(bits: Int32Array, item: number): boolean {
  return (bits[item >> 5] & (1 << item)) !== 0;
}
