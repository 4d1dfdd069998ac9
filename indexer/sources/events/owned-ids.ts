// Numbers the ids of sessions or of orders. There can be tens of millions, which is more than a Map takes, and nothing
// reads them back. So only a 53-bit hash of each is kept, in an open-addressing table off the heap.

import { GrowableArray } from "../../numeric/shared-arrays.js";

/** A whole number below 2^53, from two multiplicative hashes. */
export function hashOf(text: string, seed = 0): number {
  let low = 0x811c9dc5 ^ seed;
  let high = 0x2545f491;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ (low >>> 15) ^ unit, 0x9e3779b1);
    high = Math.imul(high ^ (high >>> 13) ^ unit, 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + ((low ^ (low >>> 15)) >>> 0);
}

export class OwnedIds {
  /** By number: the first user seen with it, or −1. */
  readonly owners = new GrowableArray(Int32Array);
  private readonly hashes = new GrowableArray(Float64Array);
  private slots = new Int32Array(1024).fill(-1);

  get count(): number {
    return this.hashes.length;
  }

  /**
   * Some shops count sessions or orders afresh for each user, so an id that another user holds gets a number of its
   * own. Numbers below `sharedBelow` are given to anyone who names their id.
   */
  numberOf(id: string, user: number, sharedBelow = 0): number {
    const number = this.add(hashOf(id), user);
    const owner = this.owners.at(number);
    if (user < 0 || owner === user) return number;
    if (owner >= 0) return number < sharedBelow ? number : this.add(hashOf(id, user + 1), user);
    this.owners.values[number] = user;
    return number;
  }

  private add(hash: number, user: number): number {
    const slot = this.slotOf(hash);
    if (this.slots[slot] >= 0) return this.slots[slot];
    this.slots[slot] = this.count;
    this.hashes.push(hash);
    this.owners.push(user);
    if (this.count > 0.7 * this.slots.length) {
      this.slots = new Int32Array(2 * this.slots.length).fill(-1);
      for (let number = 0; number < this.count; number++) this.slots[this.slotOf(this.hashes.at(number))] = number;
    }
    return this.count - 1;
  }

  /** The slot that holds this hash, or the free one where it belongs. */
  private slotOf(hash: number): number {
    const mask = this.slots.length - 1;
    let slot = hash & mask;
    while (this.slots[slot] >= 0 && this.hashes.at(this.slots[slot]) !== hash) slot = (slot + 1) & mask;
    return slot;
  }
}
