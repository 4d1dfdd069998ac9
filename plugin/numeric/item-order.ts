import type { ItemSet } from "./item-set.js";
import { TopK } from "./top-k.js";

/** A fixed order of the first items, such as by popularity. Items with higher numbers follow by their numbers. */
export class ItemOrder {
  private readonly ranks: Int32Array;

  /** `items` holds each number below its length once. */
  constructor(private readonly items: Int32Array) {
    this.ranks = new Int32Array(items.length);
    for (let rank = 0; rank < items.length; rank++) this.ranks[items[rank]] = rank;
  }

  /**
   * The first `count` items of a set. It walks down the order, which soon finds those of a large set. Once that has
   * taken as long as reading the set would, it reads the set.
   */
  first(set: ItemSet, count: number): number[] {
    const found: number[] = [];
    const words = set.bits.length;
    if (this.walk(set, count, 0, words, found)) return found;
    const members = set.items();
    if (this.walk(set, count, words, words + members.length, found)) return found;
    const { ranks } = this;
    const top = new TopK(Math.min(count, members.length));
    for (const item of members) top.offer(item, -(item < ranks.length ? ranks[item] : item));
    return Array.from(top.take().keys);
  }

  /** Adds the set's items at these ranks to `found`, and says whether that is complete. */
  private walk(set: ItemSet, count: number, from: number, to: number, found: number[]): boolean {
    const { items } = this;
    const end = Math.min(to, set.itemCount);
    for (let rank = from; rank < end && found.length < count; rank++) {
      const item = rank < items.length ? items[rank] : rank;
      if (set.has(item)) found.push(item);
    }
    return found.length === count || end === set.itemCount;
  }
}
