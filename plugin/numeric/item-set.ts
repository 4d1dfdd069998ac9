import { type Scratch, scratchKernel } from "../wasm/load.js";

type SetKernel = Record<"intersect" | "unite" | "count" | "markNonZero" | "list", (length: number) => number>;

const scratch = scratchKernel<SetKernel>("item-set");

/** The kernel's length for this many words. */
function bytesOf(words: number): number {
  return 16 * ((words + 3) >> 2);
}

/** Copies bits into a kernel that has `room` for more bytes after them. A copy is far quicker than a loop in JavaScript. */
function load(bits: Int32Array, room: number): Scratch<SetKernel> {
  const length = bytesOf(bits.length);
  const kernel = scratch(length + room);
  kernel.integers.set(bits);
  for (let at = bits.length; at < length / 4; at++) kernel.integers[at] = 0;
  return kernel;
}

export function bitCount(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function hasItem(bits: Int32Array, item: number): boolean {
  return (bits[item >> 5] & (1 << item)) !== 0;
}

/** The indexes of the numbers that are not zero, ascending. */
export function nonZeroIndexes(numbers: Int32Array): Int32Array {
  const length = bytesOf((numbers.length + 31) >> 5);
  const { run, integers } = scratch(33 * length);
  integers.fill(0, numbers.length, 8 * length).set(numbers);
  run.markNonZero(length);
  return integers.slice(length / 4, run.list(length) / 4);
}

/** A set of the item numbers below `itemCount`, as one bit an item. Sets combine in place. */
export class ItemSet {
  constructor(
    readonly itemCount: number,
    readonly bits = new Int32Array((itemCount + 31) >> 5),
  ) {}

  static all(itemCount: number): ItemSet {
    return new ItemSet(itemCount).invert();
  }

  /** With room for `itemCount` items, which is no fewer than this one has. */
  copy(itemCount = this.itemCount): ItemSet {
    const copy = new ItemSet(itemCount);
    copy.bits.set(this.bits);
    return copy;
  }

  has(item: number): boolean {
    return hasItem(this.bits, item);
  }

  /** Counted afresh at each use. */
  get size(): number {
    return load(this.bits, 0).run.count(bytesOf(this.bits.length));
  }

  /** How many of these items are in the set. */
  countAmong(items: Int32Array): number {
    const { bits } = this;
    let count = 0;
    for (let at = 0; at < items.length; at++) count += (bits[items[at] >> 5] >>> items[at]) & 1;
    return count;
  }

  /** Adds or removes one item. */
  set(item: number, isIn: boolean): void {
    this.bits[item >> 5] = (this.bits[item >> 5] & ~(1 << item)) | (Number(isIn) << item);
  }

  add(items: ArrayLike<number>): this {
    const { bits } = this;
    for (let at = 0; at < items.length; at++) bits[items[at] >> 5] |= 1 << items[at];
    return this;
  }

  addBits(others: Int32Array): this {
    return this.combine("unite", others);
  }

  intersect({ bits }: ItemSet): this {
    return this.combine("intersect", bits);
  }

  invert(): this {
    const { bits, itemCount } = this;
    for (let at = 0; at < bits.length; at++) bits[at] = ~bits[at];
    if (itemCount % 32 > 0) bits[bits.length - 1] &= ~(-1 << itemCount);
    return this;
  }

  /** Ascending. */
  items(): Int32Array {
    const length = bytesOf(this.bits.length);
    const { run, integers } = load(this.bits, 32 * length);
    return integers.slice(length / 4, run.list(length) / 4);
  }

  /** Only the words that both sets have are combined. */
  private combine(operation: "intersect" | "unite", others: Int32Array): this {
    const words = Math.min(this.bits.length, others.length);
    const length = bytesOf(words);
    const { run, integers } = load(this.bits, length + others.byteLength);
    integers.set(others, length / 4);
    run[operation](length);
    this.bits.set(integers.subarray(0, words));
    return this;
  }
}
